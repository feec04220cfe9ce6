"""Which model turns text into vectors. Its libraries are loaded only by child processes."""

from collections.abc import Sequence
from typing import Protocol

from threads.conf import conf

DEFAULT_MODEL = "local:Xenova/all-MiniLM-L6-v2"
PROVIDERS = ("local", "openai", "gemini")

Vector = Sequence[float]


class EmbeddingFault(Exception):
    """Its text names the cause, and holds no key."""


class Embedder(Protocol):
    def passages(self, texts: Sequence[str]) -> list[Vector | None]:
        """None for one in a language that the model doesn't know."""

    def query(self, text: str) -> Vector: ...


def configured_model() -> str:
    """Empty where it is off."""
    name = conf.AGENTSITE_EMBEDDING_MODEL.strip()
    return "" if name.lower() == "off" else DEFAULT_MODEL if name in ("", "local") else name


def parse(model: str) -> tuple[str, str]:
    provider, _, name = model.partition(":")
    if provider not in PROVIDERS or not name.strip() or len(model) > 300:
        raise EmbeddingFault(
            f"{model!r} is no embedding model. Write local:OWNER/REPO, local:FOLDER, "
            "openai:NAME, gemini:NAME or off."
        )
    return provider, name.strip()


def load(model: str) -> Embedder:
    provider, name = parse(model)
    if provider == "local":
        from threads.knowledge.embedding.local import LocalEmbedder

        return LocalEmbedder(name)
    from threads.knowledge.embedding.hosted import HostedEmbedder

    return HostedEmbedder(provider, name)
