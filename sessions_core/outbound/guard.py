"""An HTTP client that checks each address as its socket is made. Importing it loads aiohttp."""

import asyncio
import socket
from collections.abc import Sequence
from concurrent.futures import Executor

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from sessions_core.outbound.addresses import Network, may_reach


class Resolver(AbstractResolver):
    """Looks names up apart from the loop's own threads, which slow name servers would use up."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await asyncio.get_running_loop().run_in_executor(
            self._executor, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
        )
        numeric = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(
                hostname=host, host=str(address[0]), port=port, family=kind, proto=protocol, flags=numeric
            )
            for kind, _type, protocol, _name, address in found
        ]

    async def close(self) -> None:
        """The executor is its owner's to close."""


class Guard:
    """Makes one request's sockets. No look-up comes between its check and the connection."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        self._allowed = allowed
        self._admitted = self._refused = False

    @property
    def blocked(self) -> bool:
        """Whether it refused every address of the host."""
        return self._refused and not self._admitted

    def session(self, resolver: AbstractResolver) -> aiohttp.ClientSession:
        """It keeps no cookies, and takes neither a proxy nor a password from the environment."""
        connector = aiohttp.TCPConnector(resolver=resolver, socket_factory=self._socket)
        return aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), trust_env=False
        )

    def _socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _name, address = target
        if not may_reach(str(address[0]), self._allowed):
            self._refused = True
            raise PermissionError("The address is not public.")
        self._admitted = True
        return socket.socket(family, kind, protocol)
