"""Real models behind the `Model` protocol. No SDK is imported until a model needs it."""

from sessions_core.providers.catalog import Providers
from sessions_core.providers.spec import DEFAULT_LOCAL_MODEL, ModelSpec, Provider

__all__ = ["DEFAULT_LOCAL_MODEL", "ModelSpec", "Provider", "Providers"]
