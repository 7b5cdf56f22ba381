"""What every request passes first: the Host check, the size limit and the security headers."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 2_000_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def refusal(code: int, reason: str) -> JSONResponse:
    busy = code == 503
    return JSONResponse(
        {"status": "busy" if busy else "error", "reason": reason}, code, {"Retry-After": "2"} if busy else None
    )


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {host.casefold() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "").casefold()
        # Another site could otherwise point its own name at this machine, and read the replies.
        if (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]) not in self._hosts:
            return await refusal(400, "this Host is not allowed; start the server with --allow-host")(
                scope, receive, send
            )
        body, more = bytearray(), True
        declared = headers.get("content-length", "0")
        too_large = declared.isdecimal() and int(declared[:20]) > BODY_BYTES
        while more and not too_large:
            message = await receive()
            body += message.get("body", b"")
            more, too_large = message.get("more_body", False), len(body) > BODY_BYTES
        if too_large:
            return await refusal(413, f"the request is over {BODY_BYTES:,} bytes, which is the limit")(
                scope, receive, send
            )
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await self._app(scope, replay, secured)
