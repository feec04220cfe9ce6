"""Which model turns text into vectors. Its libraries are loaded only by child processes."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from threads.conf import conf

DEFAULT_MODEL = "local:Xenova/all-MiniLM-L6-v2"
PROVIDERS = ("local", "openai", "gemini")

Vector = Sequence[float]


class EmbeddingFault(Exception):
    """Its text names the cause, and holds no key."""


class TextRefused(EmbeddingFault):
    """The fault is in the texts, and `index` says in which, where that is known."""

    def __init__(self, reason: str, index: int | None = None) -> None:
        super().__init__(reason)
        self.index = index


class Embedded(NamedTuple):
    vectors: list[Vector]
    tokens: int
    estimated: bool = False


class Embedder(Protocol):
    def passages(self, texts: Sequence[str]) -> list[Vector | None]:
        """None for one in a language that the model doesn't know."""

    def query(self, text: str) -> Vector: ...

    def whole(self, texts: Sequence[str], dimensions: int | None) -> Embedded:
        """Raises `TextRefused` rather than cut a text. A model may ignore `dimensions`."""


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


def is_hosted(model: str) -> bool:
    return parse(model)[0] != "local"


def load(model: str) -> Embedder:
    provider, name = parse(model)
    if provider == "local":
        from threads.knowledge.embedding.local import LocalEmbedder

        return LocalEmbedder(name)
    from threads.knowledge.embedding.hosted import HostedEmbedder

    return HostedEmbedder(provider, name)
