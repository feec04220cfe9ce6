"""Embeds a batch of a client's texts, in the child that searches."""

import base64
import time
from collections.abc import Callable

import numpy as np
import orjson

from sessions_core.model import Usage
from threads.knowledge.embedding import Embedder, EmbeddingFault, TextRefused, Vector, is_hosted
from threads.knowledge.search.client import Batch, EmbeddedBatch
from threads.log.transactions import as_guest
from threads.runtime.metering import SideRequest
from threads.signals import side_request_ended


def embed(batch: Batch, model: str, embedder: Callable[[], Embedder]) -> EmbeddedBatch:
    began = time.monotonic()
    try:
        embedded = embedder().whole(batch["texts"], batch["dimensions"])
    except TextRefused as refusal:
        last = len(batch["texts"]) - 1
        first, last = (0, last) if refusal.index is None else (refusal.index, refusal.index)
        where = "-".join(str(batch["offset"] + index) for index in sorted({first, last}))
        return {"refused": f"input[{where}]: {refusal}", "field": "input"}
    except EmbeddingFault as fault:
        return {"failed": str(fault)}
    if is_hosted(model):  # Recorded here, so that it counts even if the client has left.
        used, seconds = Usage(embedded.tokens), time.monotonic() - began
        request = SideRequest(None, batch["user"], "embedding", model, used, embedded.estimated, seconds)
        with as_guest():
            side_request_ended.send(Embedder, request=request)
    if batch["dimensions"] not in (None, width := len(embedded.vectors[0])):
        return {
            "refused": f"{model} gives {width} dimensions. Leave out `dimensions`.",
            "field": "dimensions",
        }
    return {
        "vectors": [_as_json(each, batch["base64"]) for each in embedded.vectors],
        "tokens": embedded.tokens,
    }


def _as_json(vector: Vector, as_base64: bool) -> str:
    """Of length 1, as OpenAI's are. Writing millions of numbers would hold up the server's event loop."""
    numbers = np.asarray(vector, "<f4")
    numbers = numbers / (np.linalg.norm(numbers) or np.float32(1))
    value = base64.b64encode(numbers.tobytes()).decode() if as_base64 else numbers
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
