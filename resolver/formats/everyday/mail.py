"""One mail: its decoded body, with its headers as metadata."""

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from typing import Any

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


def read(source: Source) -> Iterator[Record]:
    # Back to bytes, as each part names its own encoding.
    encoding = "cp1252" if source.stream.encoding == "Windows-1252" else "utf-8"
    # Python's decoder misses a soft line break that has spaces or a bare CR after it.
    data = re.sub(r"=[ \t]*(\r\n?|\n)", "=\n", source.whole().lstrip()).encode(encoding)
    with parsing(source, "a mail"):
        message: Any = email.message_from_bytes(data, policy=email.policy.default)
        if (body := message.get_body(("plain", "html"))) is None:
            raise InputError(f"{source.name}: this mail has no body of text")
        text = body.get_payload(decode=True).decode(body.get_content_charset(encoding), "replace")
        headers = {name.lower(): str(value) for name, value in message.items()}
        attached = [part.get_filename() or "unnamed" for part in message.iter_attachments()]
    if body.get_content_subtype() == "html":
        text = visible_text(text, source)[0]
    if attached:
        log.info("%s: its attachments are not read (%s).", source.name, ", ".join(attached))
    metadata = {name: value for name, value in headers.items() if not name.startswith(_TECHNICAL)}
    yield record(source, "eml", "\n".join(text.splitlines()).strip(), metadata)
