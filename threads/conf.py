"""The app's settings. `conf.NAME` is Django's setting of that name, or else the default below."""

from collections.abc import Mapping, Sequence
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from platformdirs import user_data_path


class Settings:
    # An operator sets these, and docs/settings.md explains them.
    AGENTSITE_DATA_DIR: Path | str = user_data_path("agentsite", appauthor=False)
    AGENTSITE_URL: str = ""
    AGENTSITE_MODEL: str = ""
    AGENTSITE_MODELS: Sequence[str] = []
    AGENTSITE_SUMMARY_MODEL: str = ""
    AGENTSITE_EMBEDDING_MODEL: str = ""
    AGENTSITE_CONTEXT_TOKENS: int | None = None
    AGENTSITE_CONNECT_SECONDS: float = 10
    AGENTSITE_SILENCE_SECONDS: float = 120
    AGENTSITE_RETENTION_DAYS: int | None = None
    AGENTSITE_DRAIN_SECONDS: float = 8
    AGENTSITE_PROMPT_CHARACTERS: int = 200_000
    AGENTSITE_TOOL_MODULES: Sequence[str] = []
    AGENTSITE_CODE: bool = True
    AGENTSITE_CODE_MEGABYTES: int = 2048
    AGENTSITE_WEB: bool = True
    AGENTSITE_WEB_NETWORKS: Sequence[IPv4Network | IPv6Network | str] = []
    AGENTSITE_SEARXNG_URL: str = ""
    BRAVE_API_KEY: str = ""
    AGENTSITE_UPLOAD_MEGABYTES: int = 50
    AGENTSITE_IMPORT_MEGABYTES: int = 5120
    AGENTSITE_INBOX_MAIL_MINUTES: int = 15
    AGENTSITE_USER_LIMITS: bool = True
    AGENTSITE_TURNS_PER_MINUTE: int = 60
    AGENTSITE_TURNS_AT_ONCE: int = 4
    AGENTSITE_WEBHOOK_NETWORKS: Sequence[IPv4Network | IPv6Network | str] = []
    OPENAI_BASE_URL: str = ""
    OPENAI_API_KEY: str = ""
    ANTHROPIC_BASE_URL: str = ""
    ANTHROPIC_API_KEY: str = ""
    GEMINI_BASE_URL: str = ""
    GEMINI_API_KEY: str = ""
    REDIS_URL: str | None = None

    # A project's code sets these.
    AGENTSITE_SUBJECT_ROLE: str = ""
    AGENTSITE_SUBJECT_MODELS: Sequence[str] = []
    AGENTSITE_SENDS_MAIL: bool = False
    AGENTSITE_ACCOUNT_URL: str = ""
    AGENTSITE_LOGOUT_URL: str = "logout"
    AGENTSITE_CONTENT_POLICY: Mapping[str, str] = {}
    AGENTSITE_TOKEN_SIGN_IN: str = ""
    THREADS_SESSION_CHECK: str = ""
    AGENTSITE_DIRECTORY: bool = False
    THREADS_CREDENTIAL_CHECK: str = "threads.credentials.still_valid"

    def __getattribute__(self, name: str) -> Any:
        default = super().__getattribute__(name)
        return getattr(settings, name, default) if name.isupper() else default


conf = Settings()
DEFAULTS: Mapping[str, Any] = {name: value for name, value in vars(Settings).items() if name.isupper()}


def own_channel_layer(redis_url: str | None, database_name: object) -> dict[str, Any]:
    """An entry for `CHANNEL_LAYERS`, and what a project without that setting gets."""
    # Redis publishes across its numbered databases, so sites that share one server differ by this.
    prefix = f"agentsite{urlsplit(redis_url or '').path}/{database_name}"
    return {"BACKEND": "threads.live.layer.HintLayer", "CONFIG": {"redis_url": redis_url, "prefix": prefix}}


def request_bytes(prompt_characters: int) -> int:
    """The largest body of a prompt. A character takes up to 12 bytes of JSON, as two escaped surrogates."""
    return 12 * prompt_characters + 2**16
