"""How to reach a server, and which parts of that nobody may see."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from sessions_core.scrubbing import Scrubber
from sessions_core.secrecy import secrets_among, secrets_in_url

# Hiding a path such as "/messages" would shred ordinary results.
SHORTEST_KEY_IN_A_PATH = 16

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Bearer:
    """One person's access token."""

    person: str
    token: str = field(repr=False)
    related_secrets: tuple[str, ...] = field(default=(), repr=False)
    """These are never sent, but a server that is its own issuer knows them."""


@dataclass(frozen=True)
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
    bearer: Bearer | None = None

    @property
    def key(self) -> tuple[str, str | None]:
        """Calls share a connection only if their keys are equal."""
        return self.name, self.bearer.person if self.bearer else None

    @cached_property
    def scrub(self) -> Scrubber:
        """Makes the server's text fit to be stored and shown."""
        return Scrubber(self._secrets())

    def _secrets(self) -> Iterator[str]:
        if self.bearer:
            yield from (self.bearer.token, *self.bearer.related_secrets)
        yield from secrets_among(self.env)
        for header in self.headers:
            for secret in secrets_among([header]):
                yield from (secret, secret.rpartition(" ")[2])
        url = urlsplit(self.url)
        yield from (self.url, *secrets_in_url(self.url))
        yield from (step for step in url.path.split("/") if len(step) >= SHORTEST_KEY_IN_A_PATH)
        if any(secrets_among(parse_qsl(url.query))) or "=" not in url.query.rstrip("="):
            yield url.query
