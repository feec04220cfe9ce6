"""Asks a self-hosted server for the window that is really in force, which its list of models doesn't tell.

It is often far below what the model was trained for, and Ollama cuts a longer prompt without a word.
"""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from sessions_core.providers.spec import ModelSpec

if TYPE_CHECKING:
    import httpx2

OLD_OLLAMA_WINDOW = 4096
"""The default of the last versions that don't say what they loaded a model with."""

_PASSING = (408, 429, 502, 503, 504, 529)
"""Not 500, with which some servers answer every path that they don't have."""
_HOSTED = re.compile(
    r"(^|\.)(openai\.com|azure\.com|anthropic\.com|googleapis\.com|amazonaws\.com|api\.aws|openrouter\.ai"
    r"|groq\.com|mistral\.ai|deepseek\.com|x\.ai|together\.(ai|xyz)|fireworks\.ai|cerebras\.ai|cohere\.(ai|com)"
    r"|perplexity\.ai|deepinfra\.com|moonshot\.(ai|cn)|huggingface\.co|github\.ai|nvidia\.com|ollama\.com)\.?$"
)


async def window_in_force(pool: "httpx2.AsyncClient", spec: ModelSpec) -> int | None:
    """None where the server doesn't tell. A fault that may pass is raised, in a form for `Fault.of`."""
    if not spec.base_url or _HOSTED.search(urlsplit(spec.base_url).hostname or ""):
        return None
    server = _Server(pool, spec)
    if isinstance(_at(await server.get("api/ps"), "models"), list):
        return await _of_ollama(server, spec.name)
    return await _of_llama_server(server, spec.name) or await _of_lm_studio(server, spec.name)


class _Server:
    """A server's own routes, which stand beside its `/v1`. An answer is its JSON, or None for a refusal."""

    def __init__(self, pool: "httpx2.AsyncClient", spec: ModelSpec) -> None:
        self._pool = pool
        self._base = urlsplit(spec.base_url)
        self._headers = {"Authorization": f"Bearer {spec.api_key}"} if spec.api_key else {}

    async def get(self, path: str, **query: str) -> Any:
        return await self._ask("GET", path, query)

    async def post(self, path: str, **body: Any) -> Any:
        return await self._ask("POST", path, {}, body)

    async def _ask(self, method: str, path: str, query: dict[str, str], body: Any = None) -> Any:
        import httpx2

        root = self._base.path.rstrip("/").removesuffix("/v1")
        url = httpx2.URL(self._base._replace(path=f"{root}/{path}").geturl())
        if query:
            url = url.copy_merge_params(query)
        # A redirect would carry the key to another host.
        response = await self._pool.request(
            method, url, json=body, headers=self._headers, follow_redirects=False
        )
        # Only Ollama gets a POST, and its 500 says that the model could not be loaded just now.
        if response.status_code in _PASSING or (method == "POST" and response.status_code == 500):
            response.raise_for_status()
        try:
            return response.json() if response.is_success else None
        except ValueError:
            return None


async def _of_ollama(server: _Server, name: str) -> int | None:
    facts = await server.post("api/show", model=name)
    info = _at(facts, "model_info")
    trained = _count(_at(info, f"{_at(info, 'general.architecture')}.context_length"))
    if _at(facts, "remote_host") or name.lower().endswith((":cloud", "-cloud")):
        return trained
    # No messages: it only loads. Another client may have loaded it with a window that we would not get.
    await server.post("api/chat", model=name, messages=[], stream=False)
    for loaded in _items(await server.get("api/ps"), "models"):
        is_ours = _ollama_name(str(_at(loaded, "name"))) == _ollama_name(name)
        if is_ours and (window := _count(_at(loaded, "context_length"))):
            return window
    if facts is None:
        return None
    own = re.search(r"^num_ctx\s+([1-9]\d{0,8})\s*$", str(_at(facts, "parameters")), re.MULTILINE)
    window = int(own[1]) if own else OLD_OLLAMA_WINDOW
    return min(window, trained or window)


def _ollama_name(name: str) -> str:
    name = name.lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name.removesuffix(":latest")


async def _of_llama_server(server: _Server, name: str) -> int | None:
    """That of one slot. The name matters to a server that routes among several models."""
    return _count(_at(await server.get("props", model=name), "default_generation_settings", "n_ctx"))


async def _of_lm_studio(server: _Server, name: str) -> int | None:
    """Known only once the model is loaded."""
    for model in _items(await server.get("api/v1/models"), "models"):
        for instance in _items(model, "loaded_instances"):
            if name in (_at(instance, "id"), _at(model, "key")):
                return _count(_at(instance, "config", "context_length"))
    return None


def _at(value: Any, *keys: str) -> Any:
    """An unknown server may answer any of these paths with any JSON."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(value: Any, key: str) -> list[Any]:
    items = _at(value, key)
    return items if isinstance(items, list) else []


def _count(value: Any) -> int | None:
    return value if type(value) is int and value > 0 else None
