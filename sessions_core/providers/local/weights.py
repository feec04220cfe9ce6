"""Where a local model's file is, and one shared effort to get it."""

import asyncio
import logging
import os
from collections.abc import AsyncGenerator
from pathlib import Path

from sessions_core.model import ModelError, Notice
from sessions_core.providers.local.child import Child
from sessions_core.providers.spec import CONVERTIBLE, ModelSpec

logger = logging.getLogger(__name__)

NOTICE_SECONDS = 1.0
LOG_SECONDS = 3.0


class Weights:
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._spec = spec
        self._fetching: asyncio.Task[ModelError | None] | None = None
        self._progress = "Getting the local model ready."
        self._on_hub = _is_on_hub(spec.name)
        if self._on_hub:
            stem = spec.name.replace("/", "--").replace("\\", "--")
            self.path = folder / (f"{stem}.Q8_0.gguf" if CONVERTIBLE.fullmatch(spec.name) else stem)
        else:
            self.path = Path(os.path.expanduser(spec.name))  # noqa: PTH111  Path's raises on ~nobody.

    def begin(self) -> asyncio.Task[ModelError | None] | None:
        """Start getting the file, unless it is here or on its way. After a failure this tries again."""
        if self.path.is_file():
            return None
        if not self._on_hub:
            raise ModelError(
                "model_not_found", f"There is no file {self.path}. Check {self._spec.name_hint}."
            )
        if self._fetching is None or self._fetching.done():
            self._progress = "Getting the local model ready."
            self._fetching = asyncio.create_task(self._fetch())
        return self._fetching

    async def wait(self) -> AsyncGenerator[Notice, None]:
        """Tell of progress until the file is here. The download goes on if the caller leaves."""
        if (fetching := self.begin()) is None:
            return
        told = ""
        while not fetching.done():
            if self._progress != told:
                yield Notice(told := self._progress)
            await asyncio.wait([fetching], timeout=NOTICE_SECONDS)
        if error := fetching.result():
            raise ModelError(error.code, error.detail)

    async def aclose(self) -> None:
        if self._fetching:
            self._fetching.cancel()
            await asyncio.wait([self._fetching])

    async def _fetch(self) -> ModelError | None:
        cause, logged_at, clock = "", -LOG_SECONDS, asyncio.get_running_loop().time
        logger.info("Getting the local model %s. This happens once.", self._spec.name)
        child = await Child.start("fetch", name=self._spec.name, target=str(self.path))
        try:
            while report := await child.next_report():
                cause = report.get("error", "")
                self._progress = report.get("progress", self._progress)
                if not cause and clock() - logged_at >= LOG_SECONDS:
                    logged_at = clock()
                    logger.info("%s", self._progress)
        finally:
            await child.end()
        if self.path.is_file():
            logger.info("The local model is ready.")
            return None
        error = ModelError(
            "model_download",
            f"The local model {self._spec.name} could not be downloaded. Check that this machine can reach "
            f"huggingface.co and has disk space, then send the prompt again; or set {self._spec.name_hint} "
            f"to another model, such as local:PATH.gguf. Details: {cause or child.last_words}",
        )
        logger.warning("%s", error.detail)
        return error


def _is_on_hub(name: str) -> bool:
    if CONVERTIBLE.fullmatch(name):
        return True
    path = Path(name)
    return name.count("/") >= 2 and not (path.is_absolute() or name.startswith((".", "~")) or path.is_file())
