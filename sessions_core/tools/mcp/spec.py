"""How to reach a server, and which parts of that nobody may see."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from sessions_core.scrubbing import Scrubber

# Hiding a path such as "/messages" would shred ordinary results.
SHORTEST_KEY_IN_A_PATH = 16

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class ServerSpec:
    """A command to run, or a URL to call."""

    name: str
    command: str = ""
    args: tuple[str, ...] = field(default=(), repr=False)
    env: Pairs = field(default=(), repr=False)
    url: str = field(default="", repr=False)
    headers: Pairs = field(default=(), repr=False)
    problem: str = ""
    """Why the server can't be used as it is set up. It fails the server's calls, and not the turn."""

    def scrub(self, text: str) -> str:
        """Make the server's text fit to be stored and shown."""
        return Scrubber(self._secrets())(text)

    def _secrets(self) -> Iterator[str]:
        yield from (value for _, value in self.env)
        for _, value in self.headers:
            yield from (value, value.rpartition(" ")[2])
        url = urlsplit(self.url)
        yield from (self.url, url.query)
        yield from (value for _, value in parse_qsl(url.query))
        yield from (step for step in url.path.split("/") if len(step) >= SHORTEST_KEY_IN_A_PATH)
        if url.username is not None:
            user, password = unquote(url.username), unquote(url.password or "")
            yield from (password or user, b64encode(f"{user}:{password}".encode()).decode())
