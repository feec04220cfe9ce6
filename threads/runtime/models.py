"""Which model does what."""

import threading
from dataclasses import replace
from typing import Any

from django.conf import settings

from sessions_core.model import Model
from sessions_core.providers import ModelSpec, Providers
from threads.models import Agent


def configured_spec(name: str) -> ModelSpec:
    """A `provider:name`, or else the default model, with what the settings give its provider."""
    spec = ModelSpec.parse(name or settings.AGENTSITE_MODEL)
    is_default = name in ("", settings.AGENTSITE_MODEL)
    hint = "AGENTSITE_SUMMARY_MODEL" if name == settings.AGENTSITE_SUMMARY_MODEL else "the agent's model"
    return replace(
        spec,
        base_url=settings.OPENAI_BASE_URL if spec.provider == "openai" else spec.base_url,
        api_key=getattr(settings, f"{spec.provider.upper()}_API_KEY", ""),
        name_hint="AGENTSITE_MODEL" if is_default else hint,
        context_tokens=settings.AGENTSITE_CONTEXT_TOKENS if is_default else None,
    )


def describe_model(name: str = "") -> dict[str, Any]:
    spec = configured_spec(name)
    return {"name": spec.name, "small": spec.is_default_local}


class Models:
    def __init__(self) -> None:
        self._providers = Providers(
            settings.AGENTSITE_DATA_DIR,
            connect_seconds=settings.AGENTSITE_CONNECT_SECONDS,
            silence_seconds=settings.AGENTSITE_SILENCE_SECONDS,
        )
        self._lock = threading.Lock()

    def for_chat(self, agent: Agent | None) -> Model:
        spec = configured_spec(agent.model if agent else "")
        if agent and agent.context_tokens:
            spec = replace(spec, context_tokens=agent.context_tokens, context_hint="the agent's window")
        return self._get(spec)

    def for_summaries(self, agent: Agent | None) -> Model:
        name = settings.AGENTSITE_SUMMARY_MODEL
        return self._get(configured_spec(name)) if name else self.for_chat(agent)

    async def warm(self) -> None:
        await self._providers.warm(configured_spec(""))

    async def aclose(self) -> None:
        await self._providers.aclose()

    def _get(self, spec: ModelSpec) -> Model:
        with self._lock:  # The lanes' threads ask.
            return self._providers.get(spec)
