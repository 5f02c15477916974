"""Keep other sites and other machines away from the explorer, and bound what a request may send."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 2 << 20
_TOO_LARGE = f"The request is over the limit of {MAX_BODY >> 20} MB."
_HEADERS = {
    # The graph library writes its own style elements.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        try:
            host, origin = (
                urlsplit(f"//{headers.get('host', '')}"),
                urlsplit(headers.get("origin", "")),
            )
        except ValueError:
            return 400, "The Host or Origin header is malformed."
        # A site can point its own name at 127.0.0.1. With a token, such a site gains nothing.
        if not self.token and not is_loopback(host.hostname):
            return 403, "This server answers only as localhost."
        if "origin" in headers and origin.netloc != host.netloc:
            return 403, "Requests from other sites are refused."
        is_page = path in ("/", "/vis-network.js") or path.startswith("/static/")
        given = headers.get("authorization", "").encode("latin-1")
        if (
            self.token
            and not is_page
            and not secrets.compare_digest(given, f"Bearer {self.token}".encode())
        ):
            is_wrong = "That is not this server's token. Check it, and enter it again."
            return 401, is_wrong if given else "This server needs its token. Enter it below."
        length = headers.get("content-length", "0")
        return (413, _TOO_LARGE) if not length.isdecimal() or int(length) > MAX_BODY else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def counted() -> Message:  # a chunked body declares no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["path"])
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app
        return await app(scope, counted, with_headers)
