"""Word an error for a visitor, who has no command line and need not know the server's files."""

import re

_ASK = "Ask whoever runs this server."
_ADVICE = {
    "--lang": "If it is one of these, choose it under Language.",
    "--id": "Store it under another name.",
    "--replace": "Store it under another name.",
    "use Neo4j": "Try again in a moment.",
    "Raise KG_": _ASK,
    " --": _ASK,
    "`kg ": _ASK,
    "`python ": _ASK,
}
_PATH = re.compile(r"(?<![\w'\"*/])(?:[A-Za-z]:\\|/(?=\w)|\w+(?:\+\w+)?://)[^\s:]*(?::\d+)?")
# Neo4j lists all that could have stood where a query went wrong.
_EXPECTED = re.compile(r": expected.{80,}?(?= \(line \d)", re.DOTALL)
_SENTENCE = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")


def for_the_page(message: str, known_paths: list[str]) -> str:
    """`known_paths` may hold spaces, which would hide where they end."""
    for path in sorted(known_paths, key=len, reverse=True):
        message = (
            message.replace(f"{path}: ", "").replace(f"{path}/", "").replace(path, "the store")
        )
    if "\n" in message or " exception" in message:  # an engine's, which quotes the visitor's Cypher
        return _EXPECTED.sub("", message, count=1)
    message = re.sub(r"^text-[0-9a-f]{12}: |--(?=system )", "", message)
    message = _PATH.sub("a file", message).removeprefix("a file: ")
    sentences = [
        next((advice for sign, advice in _ADVICE.items() if sign in f" {sentence}"), sentence)
        for sentence in _SENTENCE.split(message)
    ]
    message = " ".join(dict.fromkeys(sentences))
    return message if re.match(r"\S+: ", message) else message[:1].upper() + message[1:]
