from collections.abc import Iterable

from django.utils.translation import gettext as _

from threads.log.transactions import writing
from threads.models import Provider, ProviderModel
from threads.models.providers import MODEL_NAME_LENGTH
from threads.refusals import Invalid


def is_model_name(name: str) -> bool:
    return 0 < len(name) <= MODEL_NAME_LENGTH and name.isprintable() and name == name.strip()


def add_models(provider: Provider, names: Iterable[str]) -> list[ProviderModel]:
    """Returns those that are new. One that is already there keeps its prices and groups."""
    names = sorted(set(names))
    if not all(map(is_model_name, names)):
        raise Invalid(_("One of those names can't be a model's. Nothing was added."), "models")
    with writing():
        found = [ProviderModel.objects.get_or_create(provider=provider, name=name) for name in names]
    return [model for model, is_new in found if is_new]
