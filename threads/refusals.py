"""Why a request was turned down. Every way in reports the same `code` and `detail`."""

from django.utils.translation import gettext as _


class Refusal(Exception):
    code: str
    status: int

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail


class Invalid(Refusal):
    code, status = "invalid", 400

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.field = field


class Forbidden(Refusal):
    code, status = "forbidden", 403


class NotFound(Refusal):
    """Also the answer to an outsider, who must not learn that the thread exists."""

    code, status = "not_found", 404

    def __init__(self, detail: str = "") -> None:
        super().__init__(detail or _("There is no such thread."))


class Conflict(Refusal):
    code, status = "conflict", 409


class Busy(Refusal):
    code, status = "busy", 409


class TooLarge(Refusal):
    code, status = "too_large", 413


class LimitReached(Refusal):
    status = 429

    def __init__(self, detail: str, retry_after: int) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class RateLimited(LimitReached):
    code = "rate_limited"


class QuotaExceeded(LimitReached):
    code = "quota_exceeded"


class Unavailable(Refusal):
    code, status = "unavailable", 503


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__(_("The server’s disk is full, so that was not saved. Try again when it has room."))


class ModelFailed(Refusal):
    code, status = "model_failed", 502
