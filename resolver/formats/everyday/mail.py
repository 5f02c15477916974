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
from resolver.formats.everyday.markup import visible_text
from resolver.formats.record import Record, Source

log = logging.getLogger("bridgegraph")
# These are about the transport, and say nothing of the letter.
_TECHNICAL = (
    *("content-", "mime-", "received", "return-path", "x-"),
    *("dkim-", "arc-", "authentication-", "delivered-to"),
)
_FORWARD_SUBJECT = re.compile(r"(?i)\s*(?:\[[^\]]*\]\s*)?(?:fwd?|wg):")
_FORWARD_LINE = re.compile(
    r"(?i)(?:--+ ?|Begin |Anfang der )(?:forwarded message|weitergeleiteten? Nachricht)(?: ?--|:)"
)
_QUOTED_HTML = "blockquote[type=cite], blockquote.gmail_quote"


def read(source: Source) -> Iterator[Record]:
    # Back to bytes, as each part names its own encoding.
    encoding = "cp1252" if source.stream.encoding == "Windows-1252" else "utf-8"
    # Python's decoder misses a soft line break that has spaces or a bare CR after it.
    data = re.sub(r"=[ \t]*(\r\n?|\n)", "=\n", source.whole().lstrip()).encode(encoding)
    with parsing(source, "a mail"):
        message: Any = email.message_from_bytes(data, policy=email.policy.default)
        bodies = list(_bodies(message, source, _is_a_forward(message)))
        headers = {name.lower(): str(value) for name, value in message.items()}
        attached = [part.get_filename() or "unnamed" for part in message.walk() if _is_unread(part)]
    if not bodies:
        raise InputError(f"{source.name}: this mail has no body of text")
    if attached:
        log.info("%s: its attachments are not read (%s).", source.name, ", ".join(attached))
    metadata = {name: value for name, value in headers.items() if not name.startswith(_TECHNICAL)}
    yield record(source, "eml", "\n\n".join(filter(None, bodies)), metadata)


def _is_a_forward(message: Any) -> bool:
    return bool(_FORWARD_SUBJECT.match(str(message.get("subject", ""))))


def _is_unread(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()
    return not part.is_multipart() and not is_text


def _bodies(part: Any, source: Source, is_a_forward: bool) -> Iterator[str]:
    """The text of each part that a mail program shows, with the mails that this one encloses."""
    if part.get_content_type() == "multipart/alternative":
        versions = [list(_bodies(inner, source, is_a_forward)) for inner in part.get_payload()]
        yield from next(filter(any, versions), versions[0] if versions else [])
    elif part.is_multipart():
        is_a_mail = part.get_content_maintype() == "message"
        for inner in part.get_payload():
            yield from _bodies(inner, source, _is_a_forward(inner) if is_a_mail else is_a_forward)
    elif not _is_unread(part):
        text = _decoded(part)
        is_whole = source.all_text or is_a_forward or bool(_FORWARD_LINE.search(text))
        if part.get_content_subtype() == "html":
            text = visible_text(text, source, "" if is_whole else _QUOTED_HTML)
        text = "\n".join(text.splitlines()).strip()
        yield text if source.all_text else _without_quotations(text, is_whole) or text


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


def _without_quotations(text: str, is_a_forward: bool) -> str:
    """Of a forward, only the headers of the mails within it are left out."""
    from mailparser_reply import EmailReplyParser

    replies = EmailReplyParser(list(LANGUAGES)).read(text).replies
    kept = []
    for reply in replies:
        lines = reply.full_body.splitlines()
        unquoted = [line for line in lines if not line.startswith(">")]
        if is_a_forward:
            kept.append([line.lstrip("> ") for line in lines if not _FORWARD_LINE.search(line)])
        elif not reply.headers or unquoted != lines:
            kept.append(unquoted)  # The sender may answer between the quoted lines, or below them.
        else:
            break  # Outlook marks no line, and all that follows its header is quoted.
    paragraphs = re.split(r"\n\s*\n", "\n\n".join(map("\n".join, kept)).strip())
    return "\n\n".join(paragraphs)
