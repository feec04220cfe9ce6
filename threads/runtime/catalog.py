"""Which model does what."""

import threading
from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from sessions_core.model import Chunk, Model, ModelError, Request
from sessions_core.providers import ModelSpec, Providers
from sessions_core.providers import Provider as Kind
from threads.conf import conf
from threads.models import Agent, Provider, ProviderModel
from threads.models.providers import BUILT_IN
from threads.models.secrets import KeyChanged


def configured_spec(name: str) -> ModelSpec:
    """A `provider:name`, or else the default model, with what the settings give its provider."""
    spec = ModelSpec.parse(name or conf.AGENTSITE_MODEL)
    is_default = name in ("", conf.AGENTSITE_MODEL or "local")
    hint = "AGENTSITE_SUMMARY_MODEL" if name == conf.AGENTSITE_SUMMARY_MODEL else "the agent's model"
    hint = "AGENTSITE_MODELS" if name in conf.AGENTSITE_MODELS else hint
    return replace(
        spec,
        base_url=getattr(conf, f"{spec.settings_prefix}_BASE_URL", ""),
        api_key=getattr(conf, f"{spec.settings_prefix}_API_KEY", ""),
        name_hint="AGENTSITE_MODEL" if is_default else hint,
        context_tokens=conf.AGENTSITE_CONTEXT_TOKENS if is_default else None,
    )


def is_from_admin(model: str) -> bool:
    return bool(model) and model.partition(":")[0] not in BUILT_IN


def provider_spec(provider: Provider, name: str, context_tokens: int | None = None) -> ModelSpec:
    """Takes nothing from the settings, so their keys never reach a server that was set up in the admin."""
    key_hint = f"the key of the provider “{provider}” in the admin"
    try:
        key = provider.key.reveal()
    except KeyChanged:
        detail = f"The site's secret key has changed, so enter {key_hint} again."
        raise ModelError("model_key", detail) from None
    return ModelSpec(
        cast(Kind, provider.kind),
        name,
        provider.base_url,
        key,
        context_tokens,
        key_hint=key_hint,
        url_hint=f"the base URL of the provider “{provider}” in the admin",
        name_hint="the model's name",
        context_hint="the model's window in the admin",
        alias=provider.name,
    )


def describe_model(name: str = "") -> dict[str, Any]:
    if is_from_admin(name):
        return {"name": name.partition(":")[2], "small": False}
    spec = configured_spec(name)
    return {"name": spec.name, "small": spec.is_default_local}


@dataclass(frozen=True)
class Unusable:
    """Stands in for a model that can't be set up, so that whatever asks it fails as with any model."""

    name: str
    code: str
    detail: str
    context_tokens: int | None = None

    async def prepare(self) -> None:
        raise ModelError(self.code, self.detail)

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        raise ModelError(self.code, self.detail)
        yield


class ModelCatalog:
    def __init__(self) -> None:
        self._providers = new_providers()
        self._lock = threading.Lock()

    def for_chat(self, agent: Agent | None) -> Model:
        name = agent.model if agent else ""
        try:
            spec = _stored_spec(name) if is_from_admin(name) else configured_spec(name)
        except ModelError as error:
            return Unusable(name, error.code, error.detail)
        except ValueError as error:
            return Unusable(name, "model_not_found", str(error))
        if agent and agent.context_tokens:
            spec = replace(spec, context_tokens=agent.context_tokens, context_hint="the agent's window")
        return self._get(spec)

    def for_summaries(self, agent: Agent | None) -> Model:
        name = conf.AGENTSITE_SUMMARY_MODEL
        return self._get(configured_spec(name)) if name else self.for_chat(agent)

    async def warm(self) -> None:
        await self._providers.warm(configured_spec(""))

    async def aclose(self) -> None:
        await self._providers.aclose()

    def _get(self, spec: ModelSpec) -> Model:
        with self._lock:  # The lanes' threads ask.
            return self._providers.get(spec)


def _stored_spec(name: str) -> ModelSpec:
    if (model := ProviderModel.objects.named(name).select_related("provider").first()) is None:
        raise ModelError("model_not_found", f"{name} is not set up in the admin. Check the agent's model.")
    return provider_spec(model.provider, model.name, model.context_tokens)


def new_providers() -> Providers:
    return Providers(
        Path(conf.AGENTSITE_DATA_DIR),
        connect_seconds=conf.AGENTSITE_CONNECT_SECONDS,
        silence_seconds=conf.AGENTSITE_SILENCE_SECONDS,
    )
