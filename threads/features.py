"""Lists the features. The core imports their modules only through this list."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.urls import URLPattern, URLResolver

FEATURES = [
    "threads.attachments",
    "threads.projects",
    "threads.knowledge",
    "threads.code",
    "threads.inbox",
    "threads.automation",
    "threads.mcp_server",
    "threads.own_agents",
    "threads.personal",
    "threads.saved_prompts",
    "threads.sharing",
    "threads.subjects",
    "threads.transfer",
    "threads.usage",
    "threads.web",
    "threads.webhooks",
    "threads.tools",  # Last, so that a site's own tools win over those of other features.
]


def load(module: str) -> list[ModuleType]:
    """Import `models`, `hooks`, `admin` or `urls` from each feature that has it."""
    names = (f"{feature}.{module}" for feature in FEATURES)
    return [import_module(name) for name in names if find_spec(name)]


def routes(kind: str) -> Iterator[URLPattern | URLResolver]:
    """What the features' `urls` list as `pages`, `api`, `below_a_thread` or `compatible`."""
    for urls in load("urls"):
        yield from getattr(urls, kind, ())
