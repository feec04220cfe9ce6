"""The models of one process."""

import logging
from pathlib import Path

from sessions_core.model import Model, ModelError
from sessions_core.providers.connections import Connections
from sessions_core.providers.local.model import LocalModel
from sessions_core.providers.remote import RemoteModel
from sessions_core.providers.spec import ModelSpec

logger = logging.getLogger(__name__)


class Providers:
    """Keeps one model per spec, so that what a model has learned about its server lasts."""

    def __init__(self, data_dir: Path, connect_seconds: float = 10, silence_seconds: float = 120) -> None:
        self._folder = data_dir / "models"
        self._connections = Connections(connect_seconds, silence_seconds)
        self._remote: dict[ModelSpec, RemoteModel] = {}
        self._local: dict[tuple[str, int | None], LocalModel] = {}

    def get(self, spec: ModelSpec) -> Model:
        return self._model(spec)

    async def warm(self, spec: ModelSpec) -> None:
        """Do ahead of time what the first prompt would wait for. A failure is only logged."""
        try:
            await self._model(spec).warm()
        except ModelError as error:
            logger.warning("%s", error.detail)
        except Exception:
            logger.exception("Could not prepare %s.", spec)

    async def list_models(self, spec: ModelSpec) -> list[str]:
        """The names that the spec's server offers. Raises `ModelError`."""
        return await self._model(spec).list_models()

    async def aclose(self) -> None:
        models: list[RemoteModel | LocalModel] = [*self._remote.values(), *self._local.values()]
        self._remote.clear()
        self._local.clear()
        for model in models:
            await model.aclose()
        await self._connections.aclose()

    def _model(self, spec: ModelSpec) -> RemoteModel | LocalModel:
        if spec.provider == "local":
            # Specs that differ only in their hints must not load the same weights twice.
            key = (spec.name, spec.context_tokens)
            if key not in self._local:
                self._local[key] = LocalModel(spec, self._folder)
            return self._local[key]
        if spec not in self._remote:
            self._remote[spec] = RemoteModel(spec, self._connections)
        return self._remote[spec]
