"""Shows the model the latest images of tools' results, and tells it of each one that it isn't shown."""

from collections.abc import Sequence
from dataclasses import replace

from sessions_core.agent.window import IMAGE_TOKENS
from sessions_core.model import AssistantSays, Image, Loss, Model, ResultImage, Utterance, not_shown
from sessions_core.parts import AttachmentShape, ToolResultPart
from sessions_core.ports import REQUEST_FILE_BYTES, Recorder

MOST = 10
MOST_BYTES = 5 * 2**20
SHARE = 0.25
"""Of the model's window."""


class ResultImages:
    """One turn's. Which are shown follows from the conversation alone, so every process picks the same."""

    def __init__(self, model: Model, recorder: Recorder) -> None:
        self._model = model
        self._recorder = recorder
        self._loaded: dict[str, Image | None] = {}
        self.losses: list[Loss] = []
        """Of the latest conversation."""

    async def added_to(self, conversation: list[Utterance]) -> list[Utterance]:
        steps = (said for said in conversation if isinstance(said, AssistantSays))
        ids = [file["id"] for step in steps for result in step.results for file in _images_of(result)]
        self.losses = []
        if not ids:
            return conversation
        shown = await self._load(ids[first_shown(len(ids), self._most()) :], _room_beside(conversation))
        if shown.keys() != set(ids):
            text = f"{self._model.name} isn't shown all of the images that tools made here, only the latest."
            self.losses = [Loss(f"{text} To ask about another, attach it to a prompt.", lasting=True)]
        return [_with(said, shown) if isinstance(said, AssistantSays) else said for said in conversation]

    def _most(self) -> int:
        size = self._model.context_tokens
        return min(MOST, max(1, int(size * SHARE / IMAGE_TOKENS))) if size else MOST

    async def _load(self, ids: Sequence[str], room: int) -> dict[str, Image]:
        if new := [id for id in ids if id not in self._loaded]:
            self._loaded |= dict.fromkeys(new) | dict(await self._recorder.load_images(new))
        self._loaded = {id: self._loaded[id] for id in ids}
        shown = {}
        for id in reversed(ids):
            if (image := self._loaded[id]) and len(image.data) <= room:
                shown[id] = image
                room -= len(image.data)
        return shown


def first_shown(count: int, most: int) -> int:
    """The oldest go several at a time, since each going changes the beginning that providers cache."""
    batch = max(1, most // 2)
    return max(0, (count - most + batch - 1) // batch * batch)


def _images_of(result: ToolResultPart) -> list[AttachmentShape]:
    return [file for file in result.get("files", ()) if file["kind"] == "image"]


def _room_beside(conversation: Sequence[Utterance]) -> int:
    """The prompts' images go first."""
    taken = sum(len(image.data) for said in conversation for image in said.images)
    return min(MOST_BYTES, REQUEST_FILE_BYTES - taken)


def _with(step: AssistantSays, shown: dict[str, Image]) -> AssistantSays:
    results, images = [], []
    for result in step.results:
        files = _images_of(result)
        results.append(not_shown(result, [file["name"] for file in files if file["id"] not in shown]))
        for file in files:
            if image := shown.get(file["id"]):
                images.append(ResultImage(image.media_type, image.data, result["id"], file["name"]))
    return replace(step, results=results, images=tuple(images)) if results else step
