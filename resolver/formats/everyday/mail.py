"""One mail: what its sender wrote or forwards, with its headers as metadata."""

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from typing import Any

from kg.languages import LANGUAGES
from kg.support.errors import InputError
from resolver.formats.everyday.extracted import parsing, record
from resolver.formats.everyday.markup import PARAGRAPH, parsed, text_of
from resolver.formats.record import Record, Source

log = logging.getLogger("bridgegraph")
# These are about the transport, and say nothing of the letter.
_TECHNICAL = (
    *("content-", "mime-", "received", "return-path", "x-"),
    *("dkim-", "arc-", "authentication-", "delivered-to"),
)
_LIST_NAME = r"(?i)\s*(?:\[[^\]]*\]\s*)?"
_REPLY_SUBJECT = re.compile(rf"{_LIST_NAME}(?:re|aw):")
_FORWARD_SUBJECT = re.compile(rf"{_LIST_NAME}(?:(?:fwd?|wg):|[^:]*\bdigest\b)")
# "From: Leeds" and "On Monday the surveyor wrote:" look like a header, but have none of these.
_OF_A_MAIL = re.compile(r"(?im)@|^\W*(?:subject|betreff):|^---")
_FORWARD_LINE = re.compile(
    r"(?i)(?:--+ ?|Begin |Anfang der )(?:forwarded message|weitergeleiteten? Nachricht)(?: ?--|:)"
)
_QUOTED_HTML = "blockquote[type=cite], blockquote.gmail_quote"
STUB_SHARE = 0.25  # a version with less of the longest one's words only points to that one


def read(source: Source) -> Iterator[Record]:
    # Back to bytes, as each part names its own encoding.
    encoding = "cp1252" if source.stream.encoding == "Windows-1252" else "utf-8"
    # Python's decoder misses a soft line break that has spaces or a bare CR after it.
    data = re.sub(r"=[ \t]*(\r\n?|\n)", "=\n", source.whole().lstrip()).encode(encoding)
    with parsing(source, "a mail"):
        message: Any = email.message_from_bytes(data, policy=email.policy.default)
        bodies = list(_bodies(message, message, source))
        headers = {name.lower(): str(value) for name, value in message.items()}
        attached = [part.get_filename() or "unnamed" for part in message.walk() if _is_unread(part)]
    if not bodies:
        raise InputError(f"{source.name}: this mail has no body of text")
    if attached:
        log.info("%s: its attachments are not read (%s).", source.name, ", ".join(attached))
    metadata = {name: value for name, value in headers.items() if not name.startswith(_TECHNICAL)}
    yield record(source, "eml", "\n\n".join(filter(None, bodies)), metadata)


def _is_a_forward(message: Any) -> bool:
    """A mailing list's digest is read as one too."""
    return bool(_FORWARD_SUBJECT.match(str(message.get("subject", ""))))


def _is_a_reply(message: Any) -> bool:
    return "in-reply-to" in message or bool(_REPLY_SUBJECT.match(str(message.get("subject", ""))))


def _is_unread(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()
    return not part.is_multipart() and not is_text


def _bodies(part: Any, message: Any, source: Source) -> Iterator[str]:
    """The text of each part that a mail program shows, with the mails that this one encloses."""
    if part.get_content_type() == "multipart/alternative":
        for version in _full_versions(part, source)[:1]:
            yield from _bodies(version, message, source)
    elif part.is_multipart():
        is_a_mail = part.get_content_maintype() == "message"
        for inner in part.get_payload():
            yield from _bodies(inner, inner if is_a_mail else message, source)
    elif not _is_unread(part):
        is_whole = _is_a_forward(message) or bool(_FORWARD_LINE.search(_decoded(part)))
        text = _text(part, source, "" if is_whole or source.all_text else _QUOTED_HTML)
        if source.all_text:
            yield text
        else:
            new = _without_quotations(text, is_whole, _is_a_reply(message), source)
            yield new or _text(part, source)


def _full_versions(alternatives: Any, source: Source) -> list[Any]:
    """Without those that are empty, or only say that the mail is best read as HTML."""

    def size(version: Any) -> int:
        parts = (part for part in version.walk() if not (part.is_multipart() or _is_unread(part)))
        return sum(len(_text(part, source).split()) for part in parts)

    sizes = [(version, size(version)) for version in alternatives.get_payload()]
    longest = max((words for _, words in sizes), default=0)
    return [version for version, words in sizes if words >= longest * STUB_SHARE]


def _text(part: Any, source: Source, quoted: str = "") -> str:
    """What `quoted` selects of HTML becomes a line with `>`, as in plain text."""
    text = _decoded(part)
    if part.get_content_subtype() == "html":
        page = parsed(text, source)
        for node in reversed(page.css(quoted) if quoted else []):
            node.replace_with(f"{PARAGRAPH}>{PARAGRAPH}")
        text = text_of(page)
    elif str(part.get_param("delsp")).lower() == "yes":  # A line may end within a word.
        text = re.sub(r" \r?\n>* ?", "", text)
    # A mailbox file escapes each line that opens with "From".
    return "\n".join(re.sub(r"^>(?=From )", "", line) for line in text.splitlines()).strip()


def _decoded(part: Any) -> str:
    """A label is often wrong. Browsers take Latin-1 for Windows-1252, and UTF-8 shows itself."""
    import webencodings

    content = part.get_payload(decode=True)
    labelled = webencodings.lookup(part.get_content_charset("utf-8"))
    if labelled and labelled.name.startswith(("utf-16", "iso-2022")):
        return str(webencodings.decode(content, labelled)[0])
    try:
        return str(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        is_possible = labelled and labelled.name != "utf-8"
        return str(webencodings.decode(content, labelled if is_possible else "windows-1252")[0])


def _without_quotations(text: str, is_a_forward: bool, is_a_reply: bool, source: Source) -> str:
    """Of a forward, only the headers of the mails within it are left out."""
    from mailparser_reply import EmailReplyParser

    replies = EmailReplyParser(list(LANGUAGES)).read(text).replies
    kept = []
    for reply in replies:
        lines = reply.full_body.splitlines()
        unquoted = [line for line in lines if not line.startswith(">")]
        if is_a_forward:
            kept.append([line.lstrip("> ") for line in lines if not _FORWARD_LINE.search(line)])
        elif not reply.headers or unquoted != lines or not lines:
            kept.append(unquoted)  # The sender may answer between the quoted lines, or below them.
        elif not (is_a_reply or _OF_A_MAIL.search(reply.headers)):
            kept.append(reply.content.splitlines())
        else:  # Outlook marks no line, and all that follows its header is quoted.
            if not is_a_reply and any(kept):
                log.warning(
                    "%s: left out the mail that it quotes; --all-text reads it.", source.name
                )
            break
    paragraphs = re.split(r"\n\s*\n", "\n\n".join(map("\n".join, kept)).strip())
    return "\n\n".join(paragraphs)
