"""Asks a model's server from outside the runtime. It waits for the server, so keep it out of transactions."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from django.utils.translation import gettext as _

from sessions_core.model import ModelError
from sessions_core.providers import ModelSpec
from sessions_core.trial import Finding, Trial
from threads.conf import conf
from threads.models import Provider
from threads.refusals import ModelFailed
from threads.runtime.catalog import configured_spec, is_from_admin, new_providers, provider_spec
from threads.runtime.request_seats import leave_seat

LISTING_SECONDS = 20
CHECK_SECONDS = 90
"""For each check of a trial that a browser waits for. It is enough for a server to load the model."""


def offered_by(provider: Provider) -> list[str]:
    """The models that its server lists."""

    async def ask(spec: ModelSpec) -> list[str]:
        async with aclosing(new_providers()) as providers:
            return await asyncio.wait_for(providers.list_models(spec), LISTING_SECONDS)

    try:
        spec = provider_spec(provider, "*")
        leave_seat()
        return asyncio.run(ask(spec))
    except ModelError as error:
        raise ModelFailed(error.detail.replace(f"{provider}:*", f"“{provider}”")) from None
    except TimeoutError:
        raise ModelFailed(_("“%s” did not answer in time. Check its base URL.") % provider) from None


def spec_named(model: str) -> ModelSpec:
    """Of `provider:name`, or else the default model. An admin provider's model need not be added yet."""
    if is_from_admin(model):
        alias, _colon, name = model.partition(":")
        if name and (provider := Provider.objects.filter(name=alias).first()):
            return _spec_of(provider, name)
    try:
        spec = configured_spec(model)
    except ValueError as error:
        raise ModelFailed(_("%s A provider of the admin goes by its name there.") % error) from None
    if model in ("", conf.AGENTSITE_MODEL):
        return spec
    return replace(spec, name_hint="the model's name", context_hint="the agent's window")


async def trial_of(
    spec: ModelSpec, seconds: float, tell: Callable[[str], object] = lambda text: None
) -> AsyncGenerator[Finding, None]:
    async with aclosing(new_providers()) as providers:
        async for finding in Trial(providers.get(spec), spec, seconds, tell).run():
            yield finding


def findings_on(provider: Provider, name: str) -> list[Finding]:
    """The provider need not be saved."""

    async def collect(spec: ModelSpec) -> list[Finding]:
        return [finding async for finding in trial_of(spec, CHECK_SECONDS)]

    spec = _spec_of(provider, name)
    leave_seat()
    return asyncio.run(collect(spec))


def _spec_of(provider: Provider, name: str) -> ModelSpec:
    added = provider.offers.filter(name=name).first() if provider.pk else None
    try:
        return provider_spec(provider, name, added.context_tokens if added else None)
    except ModelError as error:
        raise ModelFailed(error.detail) from None
