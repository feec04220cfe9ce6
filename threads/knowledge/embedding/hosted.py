"""Embeddings from an OpenAI-compatible server, or from Gemini."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from threads.knowledge.embedding import EmbeddingFault, Vector
from threads.runtime.catalog import configured_spec

SECONDS = 20


class HostedEmbedder:
    def __init__(self, provider: str, name: str) -> None:
        self._spec = configured_spec(f"{provider}:{name}")

    def passages(self, texts: Sequence[str]) -> list[Vector | None]:
        return [*self._vectors(texts, "RETRIEVAL_DOCUMENT")]

    def query(self, text: str) -> Vector:
        return self._vectors([text], "RETRIEVAL_QUERY")[0]

    def _vectors(self, texts: Sequence[str], task: str) -> list[Vector]:
        spec = self._spec
        try:
            if spec.provider == "gemini":
                reply = self._gemini.models.embed_content(
                    model=spec.name,
                    contents=[{"parts": [{"text": text}]} for text in texts],
                    config={"task_type": task},
                )
                vectors = [each.values for each in reply.embeddings]
            else:
                reply = self._openai.embeddings.create(model=spec.name, input=texts, encoding_format="float")
                vectors = [each.embedding for each in sorted(reply.data, key=lambda each: each.index or 0)]
        except Exception as error:
            # Its message may quote the key.
            status = (
                getattr(error, "status_code", None) or getattr(error, "code", None) or type(error).__name__
            )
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
        return vectors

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
