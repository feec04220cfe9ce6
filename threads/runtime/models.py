"""Which model does what."""

from dataclasses import replace
from typing import Any

from django.conf import settings

from sessions_core.model import Model
from sessions_core.providers import ModelSpec, Providers


def configured_spec(name: str) -> ModelSpec:
    """A `provider:name` with the address and the key that the settings give its provider."""
    spec = ModelSpec.parse(name)
    return replace(
        spec,
        base_url=settings.OPENAI_BASE_URL if spec.provider == "openai" else spec.base_url,
        api_key=getattr(settings, f"{spec.provider.upper()}_API_KEY", ""),
        name_hint="AGENTSITE_MODEL" if name == settings.AGENTSITE_MODEL else "AGENTSITE_SUMMARY_MODEL",
        context_tokens=settings.AGENTSITE_CONTEXT_TOKENS if name == settings.AGENTSITE_MODEL else None,
    )


def describe_model() -> dict[str, Any]:
    spec = configured_spec(settings.AGENTSITE_MODEL)
    return {"name": spec.name, "small": spec.is_default_local}


class Models:
    def __init__(self) -> None:
        self._providers = Providers(
            settings.AGENTSITE_DATA_DIR,
            connect_seconds=settings.AGENTSITE_CONNECT_SECONDS,
            silence_seconds=settings.AGENTSITE_SILENCE_SECONDS,
        )

    def for_chat(self) -> Model:
        return self._providers.get(configured_spec(settings.AGENTSITE_MODEL))

    def for_summaries(self) -> Model:
        return self._providers.get(
            configured_spec(settings.AGENTSITE_SUMMARY_MODEL or settings.AGENTSITE_MODEL)
        )

    async def warm(self) -> None:
        await self._providers.warm(configured_spec(settings.AGENTSITE_MODEL))

    async def aclose(self) -> None:
        await self._providers.aclose()
