"""Which model to use, and how to reach it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, cast, get_args
from urllib.parse import parse_qsl

Provider = Literal["openai", "openai-responses", "anthropic", "gemini", "local"]

OPENAI_ADDRESS = "https://api.openai.com/v1"
DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-(135M|360M|1\.7B)-Instruct")


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """The hints name where each value is set, so that an error can say what to check."""

    provider: Provider
    name: str
    base_url: str = field(default="", repr=False)
    api_key: str = field(default="", repr=False)
    context_tokens: int | None = None
    key_hint: str = ""
    url_hint: str = ""
    name_hint: str = "AGENTSITE_MODEL"
    context_hint: str = "AGENTSITE_CONTEXT_TOKENS"
    extra_body: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)
    """Further fields for each request to an OpenAI-compatible server."""
    alias: str = ""
    """What people call this provider, where there are several of its kind."""
    silence_hint: str = "AGENTSITE_SILENCE_SECONDS"

    def __post_init__(self) -> None:
        prefix = self.settings_prefix
        object.__setattr__(self, "base_url", self.base_url.strip().rstrip("/"))
        object.__setattr__(self, "api_key", self.api_key.strip())
        object.__setattr__(self, "key_hint", self.key_hint or f"{prefix}_API_KEY")
        object.__setattr__(self, "url_hint", self.url_hint or f"{prefix}_BASE_URL")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `provider:name`. The name may hold colons; no text at all means the local model."""
        provider, _, name = (piece.strip() for piece in (text.strip() or "local").partition(":"))
        if provider not in get_args(Provider):
            raise ValueError(
                f"{text!r} names no provider. Write provider:name, such as openai:llama3:8b, "
                "where the provider is openai, openai-responses, anthropic, gemini or local."
            )
        if provider == "local":
            name = name or DEFAULT_LOCAL_MODEL
            if not name.lower().endswith(".gguf") and not CONVERTIBLE.fullmatch(name):
                raise ValueError(
                    f"{text!r} is no local model. Write local:PATH.gguf, local:owner/repo/file.gguf, "
                    "or just local for the default one."
                )
        if not name:
            raise ValueError(f"{text!r} names no model. Write its name after '{provider}:'.")
        return cls(cast(Provider, provider), name)

    @property
    def settings_prefix(self) -> str:
        """What the names of the settings for its key and its base URL begin with."""
        return self.provider.removesuffix("-responses").upper()

    @property
    def api(self) -> str:
        """The module in `dialects` that speaks to it. OpenAI's own models take tools only as responses."""
        at_openai = self.provider == "openai" and self.address in ("", OPENAI_ADDRESS)
        return "responses" if at_openai or self.provider == "openai-responses" else self.provider

    @property
    def address(self) -> str:
        """The base URL without its query, so that a path can follow."""
        return self.base_url.partition("?")[0].rstrip("/")

    @property
    def query(self) -> dict[str, str]:
        """That of the base URL, such as Azure's `api-version`, which goes with every request."""
        return dict(parse_qsl(self.base_url.partition("?")[2], keep_blank_values=True))

    @property
    def is_default_local(self) -> bool:
        return self.provider == "local" and self.name == DEFAULT_LOCAL_MODEL

    def __str__(self) -> str:
        return f"{self.alias or self.provider}:{self.name}"
