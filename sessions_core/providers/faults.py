"""Sorts the ways in which a request fails, and decides which are worth another try."""

import contextlib
import random
import re
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any, Literal, Self

import orjson

RETRIES = 4
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0

Kind = Literal[
    "status", "reported", "unreachable", "connect_timeout", "silent", "cut", "garbled", "malformed_call"
]

NOT_SUPPORTED = r"(not? support|n't support|unsupported|not (allowed|permitted|enabled|available)|deprecated)"
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|maximum context|(prompt|input) is too long"
    r"|input token count.*exceeds|maximum (model|prompt) length",
    re.I,
)
_NO_IMAGES = re.compile(
    rf"{NOT_SUPPORTED}.{{0,20}}(images|image[ _](input|url)|vision|multi-?modal)|support image input"
    rf"|(image[ _](input|url)|images|vision).{{0,30}}({NOT_SUPPORTED}|only supported)|not a multi-?modal",
    re.I,
)


class Fault(Exception):
    """One failed attempt. `said` is the server's own text, so it may hold the key."""

    def __init__(self, kind: Kind, said: str = "", *, status: int = 0, label: str = "", wait: str = ""):
        super().__init__(kind)
        self.kind = kind
        self.said = said
        self.status = status
        self._all_said = f"{label} {said}"
        self._wait = wait
        self.was_reset = False

    @classmethod
    def reported(cls, error: Any) -> Self:
        """From an error object inside a stream that began well."""
        code = str(error.get("code")) if isinstance(error, dict) else ""
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 0
        return cls(
            "reported", _message_in(error), status=status, label=_label_in(error), wait=_delay_in(error)
        )

    @classmethod
    def of(cls, error: Exception) -> "Fault":
        """From whatever an SDK or its transport raised."""
        import httpx2

        if isinstance(error, Fault):
            return error
        response = getattr(error, "response", None)
        if isinstance(response, httpx2.Response) and not response.is_success:
            body: Any = ""
            with contextlib.suppress(ValueError, httpx2.StreamError):
                body = response.text
                body = orjson.loads(body)
            wait = response.headers.get("retry-after") or _delay_in(body)
            return cls(
                "status", _message_in(body), status=response.status_code, label=_label_in(body), wait=wait
            )
        causes = list(_causes(error))
        if any(isinstance(cause, httpx2.ReadTimeout) for cause in causes):
            return cls("silent")
        if any(isinstance(cause, TimeoutError) for cause in causes):
            return cls("connect_timeout")
        if any(isinstance(cause, httpx2.ReadError | httpx2.RemoteProtocolError) for cause in causes):
            return cls("cut")
        if any(isinstance(cause, httpx2.TransportError | OSError) for cause in causes):
            fault = cls("unreachable", next((str(cause) for cause in reversed(causes) if str(cause)), ""))
            fault.was_reset = isinstance(causes[-1], ConnectionResetError)
            return fault
        return cls("garbled", f"{type(error).__name__}: {error}")

    @property
    def is_overflow(self) -> bool:
        return self.is_about_the_request and bool(_OVERFLOW.search(self._all_said))

    @property
    def refuses_images(self) -> bool:
        return self.is_about_the_request and bool(_NO_IMAGES.search(self.said))

    @property
    def may_be_about_images(self) -> bool:
        """Servers turn an image down in words of their own too, or for its size."""
        return self.refuses_images or (
            self.status in (400, 413, 415, 422) and self.is_about_the_request and not self.is_overflow
        )

    @property
    def refuses_key(self) -> bool:
        return self.status in (401, 403) or "API key not valid" in self.said

    @property
    def is_malformed_call(self) -> bool:
        """The model wrote a call that its own server couldn't read. Another try usually goes better."""
        return self.kind == "malformed_call" or "tool_use_failed" in self._all_said

    @property
    def may_pass(self) -> bool:
        """A time-out does not count: the person has waited long enough."""
        if self.is_overflow or self.refuses_images or "insufficient_quota" in self._all_said:
            return False
        if self.is_malformed_call:
            return True
        if self.status:
            return self.status in (408, 429) or self.status >= 500
        if self.kind == "reported":
            return bool(re.search(r"overloaded|rate_limit|server_error|api_error", self._all_said, re.I))
        return self.kind in ("unreachable", "cut")

    def pause_before(self, retry: int) -> float:
        """Seconds to wait before retry number `retry`, counted from 1."""
        if (asked := _seconds_in(self._wait)) is not None:
            return min(asked, LONGEST_PAUSE_SECONDS)
        # A server that is down gets less patience than one that is busy.
        first = FIRST_PAUSE_SECONDS * (0.4 if self.kind == "unreachable" else 1)
        return first * 2.0 ** (retry - 1) * random.uniform(0.8, 1)

    @property
    def is_about_the_request(self) -> bool:
        """A malformed call's error quotes what the model wrote, which could read as anything."""
        is_refusal = self.kind in ("status", "reported") and self.status not in (401, 403, 429)
        return is_refusal and not self.is_malformed_call


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _message_in(body: Any) -> str:
    if isinstance(body, list) and len(body) == 1:
        return _message_in(body[0])
    if isinstance(body, dict):
        if isinstance(body.get("metadata"), dict) and (inner := body["metadata"].get("raw")):
            # OpenRouter wraps what the model's own server said.
            with contextlib.suppress(orjson.JSONDecodeError):
                inner = orjson.loads(inner)
            return f"{body.get('message') or 'Error'}: {_message_in(inner)}"
        for key in ("error", "message", "detail"):
            if body.get(key):
                return _message_in(body[key])
    return str(body)


def _label_in(body: Any) -> str:
    error = body.get("error", body) if isinstance(body, dict) else None
    return f"{error.get('type')} {error.get('code')}" if isinstance(error, dict) else ""


def _delay_in(body: Any) -> str:
    """Google puts the wait into a `RetryInfo` among the error's details, and sends no header."""
    delay = re.search(r"'retryDelay': '([\d.]+)s'", str(body))
    return delay[1] if delay else ""


def _seconds_in(retry_after: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after, re.ASCII):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
