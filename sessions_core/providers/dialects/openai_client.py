"""What OpenAI's two APIs share: the client, the list of models, and the spelling of images and usage."""

import base64
from typing import Any, cast
from urllib.parse import urlsplit

import httpx2
import openai

from sessions_core.model import Image, Usage
from sessions_core.providers.bodies import encoded
from sessions_core.providers.calls import signer_of
from sessions_core.providers.spec import OPENAI_ADDRESS, ModelSpec

_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")


class OpenAIClient:
    def __init__(self, spec: ModelSpec, pool: httpx2.AsyncClient) -> None:
        self._spec = spec
        self._signer = signer_of(spec)
        self._client = openai.AsyncOpenAI(
            # Both are always given, or the SDK would take another server's from the environment.
            api_key=spec.api_key or "unused",
            base_url=spec.address or OPENAI_ADDRESS,
            default_query=spec.query,
            http_client=pool,
            timeout=pool.timeout,
            max_retries=0,
        )
        self._headers: dict[str, str | openai.Omit] = {} if spec.api_key else {"Authorization": openai.omit}
        if spec.api_key and (urlsplit(spec.address).hostname or "").endswith(".azure.com"):
            self._headers["api-key"] = spec.api_key

    async def describe(self) -> int | None:
        if self._spec.context_tokens or not self._spec.base_url:
            return None
        for model in await self._listing():
            if model["id"] == self._spec.name:
                facts = {**(model.get("meta") or {}), **model}
                return next((facts[key] for key in _WINDOW_FIELDS if isinstance(facts.get(key), int)), None)
        return None

    async def list_models(self) -> list[str]:
        return [str(model["id"]) for model in await self._listing()]

    async def _open(self, path: str, body: dict[str, Any], history: str) -> httpx2.Response:
        """Ask for a stream. The SDK's typed methods would spend milliseconds on walking their parameters."""
        response = await self._client.post(
            path,
            cast_to=httpx2.Response,
            content=await encoded({"model": self._spec.name, "stream": True, **body}, history),
            options={"headers": self._headers, "security": {"bearer_auth": True}},
            stream=True,
            stream_cls=openai.AsyncStream,
        )
        return cast(httpx2.Response, response)

    async def _listing(self) -> list[dict[str, Any]]:
        response = await self._client.models.with_raw_response.list(extra_headers=self._headers)
        body = response.http_response.json()
        return body if isinstance(body, list) else body["data"] or []


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"


def usage_of(counts: dict[str, Any], read: str, written: str) -> Usage:
    details = counts.get(f"{read}_details") or {}
    return Usage(
        counts.get(read) or 0,
        counts.get(written) or 0,
        details.get("cached_tokens") or counts.get("prompt_cache_hit_tokens") or 0,
        details.get("cache_write_tokens") or 0,
    )
