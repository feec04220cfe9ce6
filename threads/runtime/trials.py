"""Asks a model's server from outside the runtime. It waits for the server, so keep it out of transactions."""

import asyncio

from django.utils.translation import gettext as _

from sessions_core.model import ModelError
from sessions_core.providers import ModelSpec
from threads.models import Provider
from threads.refusals import ModelFailed
from threads.runtime.models import new_providers, provider_spec

LISTING_SECONDS = 20


def offered_by(provider: Provider) -> list[str]:
    """The models that its server lists. Waits for the server, so call it outside any transaction."""

    async def ask(spec: ModelSpec) -> list[str]:
        providers = new_providers()
        try:
            return await asyncio.wait_for(providers.list_models(spec), LISTING_SECONDS)
        finally:
            await providers.aclose()

    try:
        return asyncio.run(ask(provider_spec(provider, "*")))
    except ModelError as error:
        raise ModelFailed(error.detail.replace(f"{provider}:*", f"“{provider}”")) from None
    except TimeoutError:
        raise ModelFailed(_("“%s” did not answer in time. Check its base URL.") % provider) from None
