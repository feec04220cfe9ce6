"""Turns a large request away by its headers. Daphne by itself stores any body before Django sees it.

A view that takes more than Django's usual limit has `body_limit()`, which gives its bytes and the sentence
that names them. Such a body also needs a valid token or cookie.
"""

import asyncio
import json
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from io import BytesIO
from typing import IO, Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.http import parse_cookie
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from agentsite.accounts import credentials
from agentsite.accounts.models import Token
from threads import disk
from threads.asgi_types import Message
from threads.credentials import bearer_secret, of_session
from threads.refusals import DiskFull
from threads.runtime.request_seats import request_seats

ENVELOPE_BYTES = 2**16
"""Room for what a multipart body puts around its file."""
BLOCK_BYTES = 2**18
LINGER_SECONDS = 10


class SizeLimitedRequest(WebRequest):  # type: ignore[misc]
    spool: IO[bytes] | None = None
    """A large body, which `SpooledBodyQueue` hands over."""
    content: IO[bytes]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse a form for nobody, on the event loop.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self._received = 0
        self._limit: tuple[int, str] | None = None
        self._refused = self._complete = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._check_size(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._check_size(self._received)
        if not self._refused:
            try:
                super().handleContentChunk(data)
                self.content.flush()
            except OSError as error:
                if not disk.note(error):
                    raise
                with suppress(OSError):  # Closing tries once more to write what is buffered.
                    self.content.close()
                self.content = BytesIO()
                self._refuse(DiskFull.status, DiskFull.code, DiskFull().detail)

    def process(self) -> Any:
        self._complete = True
        if self._refused:
            return self.transport.loseConnection()
        if self._limit:
            self.spool, self.content = self.content, BytesIO()
        return super().process()

    def _check_size(self, size: int) -> None:
        if self._refused or size <= (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or size):
            return
        first = self._limit is None
        most, refusal = self._limit = self._limit or _limit_of(self.channel._path.decode("latin-1"))
        if size > most:
            self._refuse(413, "too_large", refusal)
        elif first:
            self._check = asyncio.ensure_future(self._require_sign_in())

    async def _require_sign_in(self) -> None:
        headers = (self.getHeader(name) or b"" for name in (b"authorization", b"cookie"))
        token, cookie = (value.decode("latin-1") for value in headers)
        if not await request_seats.run(partial(_is_signed_in, token, cookie), (token, cookie)):
            self._refuse(401, "unauthenticated", _("Sign in, or send a valid token."))

    def _refuse(self, status: int, code: str, detail: str) -> None:
        if self._refused or self._complete or not self.channel:
            return
        self._refused = True
        self.content.truncate(0)
        self.requestHeaders.removeHeader(b"expect")
        body = json.dumps({"code": code, "detail": detail})
        head = [
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}",
            *(["WWW-Authenticate: Bearer"] if status == 401 else []),
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
            "Connection: close",
        ]
        self.transport.write("\r\n".join([*head, "", body]).encode())
        # Closing at once would reset the link, and a client that is still sending would miss the answer.
        asyncio.get_event_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)


class SpooledBodyQueue(asyncio.Queue[Message]):
    """Gives the application a large body as it asks for it. Daphne would queue all of it in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        super().__init__()
        self._spool = spool

    async def get(self) -> Message:
        if not self._spool.closed:
            if block := await asyncio.to_thread(self._spool.read, BLOCK_BYTES):
                return {"type": "http.request", "body": block, "more_body": True}
            self._spool.close()
        return await super().get()


def _limit_of(target: str) -> tuple[int, str]:
    path, root = target.partition("?")[0], settings.SESSION_COOKIE_PATH.rstrip("/")
    try:
        view = resolve(path.removeprefix(root) if path.startswith(f"{root}/") else path).func
    except Resolver404:
        view = None
    if body_limit := getattr(getattr(view, "view_class", None), "body_limit", None):
        most, refusal = body_limit()
        return most + ENVELOPE_BYTES, refusal
    most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return most, _("A request's body holds at most %s bytes.") % f"{most:,}"


def _is_signed_in(authorization: str, cookie: str) -> bool:
    if (secret := bearer_secret(authorization)) is not None:
        return Token.find(secret) is not None
    key = parse_cookie(cookie).get(settings.SESSION_COOKIE_NAME, "")
    return key.isalnum() and bool(credentials.still_valid([of_session(key)]))
