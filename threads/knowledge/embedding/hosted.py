"""Embeddings from an OpenAI-compatible server, or from Gemini."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sessions_core.agent.window import BYTES_PER_TOKEN
from threads.knowledge.embedding import Embedded, EmbeddingFault, TextRefused, Vector
from threads.runtime.catalog import configured_spec

SECONDS = 20
GEMINI_BYTES = 2_000
"""Gemini cuts a text at 2,048 tokens without a word, and a token has at least one byte."""


class HostedEmbedder:
    def __init__(self, provider: str, name: str) -> None:
        self._spec = configured_spec(f"{provider}:{name}")

    def passages(self, texts: Sequence[str]) -> list[Vector | None]:
        return [*self._vectors(texts, "RETRIEVAL_DOCUMENT").vectors]

    def query(self, text: str) -> Vector:
        return self._vectors([text], "RETRIEVAL_QUERY").vectors[0]

    def whole(self, texts: Sequence[str], dimensions: int | None) -> Embedded:
        for index, text in enumerate(texts):
            if self._spec.provider == "gemini" and len(text.encode()) > GEMINI_BYTES:
                raise TextRefused(
                    f"{self._spec} may cut a text of over {GEMINI_BYTES:,} bytes. Split it.", index
                )
        return self._vectors(texts, None, dimensions)

    def _vectors(self, texts: Sequence[str], task: str | None, dimensions: int | None = None) -> Embedded:
        """Without a `task`, the texts are a client's own."""
        spec, tokens = self._spec, None
        try:
            if spec.provider == "gemini":
                reply = self._gemini.models.embed_content(
                    model=spec.name,
                    contents=[{"parts": [{"text": text}]} for text in texts],
                    config={"task_type": task, "output_dimensionality": dimensions},
                )
                vectors = [each.values for each in reply.embeddings]
            else:
                options = {"encoding_format": "float"} | ({"dimensions": dimensions} if dimensions else {})
                reply = self._openai.embeddings.create(model=spec.name, input=texts, **options)
                tokens = getattr(reply.usage, "prompt_tokens", None)
                vectors = [each.embedding for each in sorted(reply.data, key=lambda each: each.index or 0)]
        except Exception as error:
            # Its message may quote the key.
            status = (
                getattr(error, "status_code", None) or getattr(error, "code", None) or type(error).__name__
            )
            if task is None and status in (400, 413, 422):
                reason = f"{spec} refused it ({status}). A text may be too long, or `dimensions` unsupported."
                raise TextRefused(reason) from None
            raise EmbeddingFault(
                f"{spec} failed ({status}). Check AGENTSITE_EMBEDDING_MODEL, "
                f"{spec.key_hint} and {spec.url_hint}."
            ) from None
        if (
            len(vectors) != len(texts)
            or len({len(vector or ()) for vector in vectors}) != 1
            or not vectors[0]
        ):
            raise EmbeddingFault(f"{spec} did not give one vector for each text.")
        estimate = math.ceil(sum(len(text.encode()) for text in texts) / BYTES_PER_TOKEN)
        return Embedded(vectors, tokens or estimate, estimated=not tokens)

    @cached_property
    def _openai(self) -> Any:
        from openai import OpenAI

        spec = self._spec
        return OpenAI(
            api_key=spec.api_key or "none",
            base_url=spec.address or None,
            default_query=spec.query,
            timeout=SECONDS,
            max_retries=1,
        )

    @cached_property
    def _gemini(self) -> Any:
        from google import genai

        options = genai.types.HttpOptions(base_url=self._spec.address or None, timeout=1000 * SECONDS)
        return genai.Client(api_key=self._spec.api_key or "none", vertexai=False, http_options=options)
