"""Sorts the ways in which a request fails, and decides which are worth another try."""

import contextlib
import random
import re
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any, Literal, Self

import orjson

from sessions_core.providers.dialect import Feature

RETRIES = 4
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30.0

Kind = Literal["status", "reported", "unreachable", "connect_timeout", "silent", "cut", "garbled"]

_NO = r"(not? support|n't support|unsupported|not (allowed|permitted|enabled|available)|deprecated)"
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|maximum context|(prompt|input) is too long"
    r"|input token count.*exceeds|maximum (model|prompt) length",
    re.I,
)
_NO_IMAGES = re.compile(
    rf"{_NO}.{{0,20}}(images|image[ _](input|url)|vision|multi-?modal)|support image input"
    rf"|(image[ _](input|url)|images|vision).{{0,30}}({_NO}|only supported)|not a multi-?modal",
    re.I,
)
_REFUSALS: dict[Feature, re.Pattern[str]] = {
    "stream_options": re.compile(r"stream_options|include_usage"),
    "tools": re.compile(
        rf"({_NO}|unrecognized|unknown (field|parameter)).{{0,30}}\b(tools|tool (use|call)|function call)"
        rf"|\b(tools|tool use|tool calling|function calling)\b[^.\[]{{0,30}}{_NO}"
        r"|support tool use|enable-auto-tool-choice|tools param requires",
        re.I,
    ),
    "temperature": re.compile(rf"{_NO}.{{0,30}}temperature|temperature.{{0,30}}{_NO}", re.I),
    "max_tokens": re.compile(r"use .?max_completion_tokens", re.I),
    "thinking": re.compile(rf"{_NO}.{{0,30}}thinking|thinking.{{0,40}}({_NO}|only enabled)", re.I),
    "repeated_roles": re.compile(r"roles must alternate|successive user or assistant", re.I),
}


class Fault(Exception):
    """One failed attempt. `said` is the server's own text, so it may hold the key."""

    def __init__(self, kind: Kind, said: str = "", *, status: int = 0, label: str = "", wait: str = ""):
        super().__init__(kind)
        self.kind = kind
        self.said = said
        self.status = status
        self._all_said = f"{label} {said}"
        self._wait = wait

    @classmethod
    def reported(cls, error: Any) -> Self:
        """From an error object inside a stream that began well."""
        code = str(error.get("code")) if isinstance(error, dict) else ""
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 0
        return cls("reported", _message_in(error), status=status, label=_label_in(error))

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
            wait = response.headers.get("retry-after", "")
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
            return cls("unreachable", next((str(cause) for cause in reversed(causes) if str(cause)), ""))
        return cls("garbled", f"{type(error).__name__}: {error}")

    @property
    def is_overflow(self) -> bool:
        return self._is_about_the_request and bool(_OVERFLOW.search(self._all_said))

    @property
    def refuses_images(self) -> bool:
        return self._is_about_the_request and bool(_NO_IMAGES.search(self.said))

    @property
    def may_be_about_images(self) -> bool:
        """Servers turn an image down in words of their own too, or for its size."""
        return self.refuses_images or (self.status in (400, 413, 415, 422) and not self.is_overflow)

    @property
    def refuses_key(self) -> bool:
        return self.status in (401, 403) or "API key not valid" in self.said

    @property
    def refused_features(self) -> set[Feature]:
        if not self._is_about_the_request:
            return set()
        return {feature for feature, pattern in _REFUSALS.items() if pattern.search(self.said)}

    @property
    def may_pass(self) -> bool:
        """A time-out does not count: the person has waited long enough."""
        if self.is_overflow or self.refuses_images or "insufficient_quota" in self._all_said:
            return False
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
    def _is_about_the_request(self) -> bool:
        return self.kind in ("status", "reported") and self.status not in (401, 403, 429)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _message_in(body: Any) -> str:
    if isinstance(body, list) and len(body) == 1:
        return _message_in(body[0])
    if isinstance(body, dict):
        for key in ("error", "message", "detail"):
            if body.get(key):
                return _message_in(body[key])
    return str(body)


def _label_in(body: Any) -> str:
    error = body.get("error", body) if isinstance(body, dict) else None
    return f"{error.get('type')} {error.get('code')}" if isinstance(error, dict) else ""


def _seconds_in(retry_after: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after, re.ASCII):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
