"""English dictionary forms."""

from kg.languages.lemmas import vocabulary


def whole_lemma(word: str) -> str:
    return vocabulary("en").get(word) or regular_singular(word)


def regular_singular(word: str) -> str:
    """The regular rules. The vocabulary lists the nouns that they get wrong."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", ".s", "'s")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]
