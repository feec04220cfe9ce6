"""Signs an agent in when it asks for that, by a method that needs no terminal and no browser."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any

from acp import RequestError
from pydantic import BaseModel, Field, ValidationError

from sessions_core.acp.faults import SignedOut, words_of
from sessions_core.acp.spec import AgentSpec

METHOD_VARIABLE = "AGENTSITE_AUTH_METHOD"
SIGN_IN_SECONDS = 30
BY_KEY = re.compile(r"api.?key", re.IGNORECASE)
BY_HAND = re.compile(r"log.?in|sign.?in|oauth|browser|terminal|device", re.IGNORECASE)
ADVICE = "is not signed in. Give it a key in its environment, or sign in with it as the site's user."


class Method(BaseModel):
    """The package's own classes can't tell a method with no `type` from one for a terminal."""

    id: str
    name: str = ""
    description: str | None = None
    type: str | None = None
    meta: dict[str, Any] | None = Field(default=None, alias="_meta")

    @property
    def needs_terminal(self) -> bool:
        return self.type == "terminal" or "terminal-auth" in (self.meta or {})

    @property
    def takes_key(self) -> bool:
        marked = self.type == "env_var" or "api-key" in (self.meta or {})
        return marked or bool(BY_KEY.search(f"{self.id} {self.name}"))

    @property
    def needs_person(self) -> bool:
        return not self.takes_key and bool(BY_HAND.search(f"{self.id} {self.name} {self.description}"))


class SignIn:
    def __init__(self, spec: AgentSpec, send: Callable[[str, dict[str, Any]], Awaitable[Any]]) -> None:
        self.count = 0
        """How often it has succeeded."""
        self._env = dict(spec.env)
        self._send = send
        self._methods: list[Method] = []
        self._lock = asyncio.Lock()

    def learn(self, offered: object) -> None:
        for entry in offered if isinstance(offered, list) else ():
            try:
                method = Method.model_validate(entry)
            except ValidationError:
                continue
            if not method.needs_terminal:
                self._methods.append(method)

    async def renew(self, refusal: RequestError, count: int) -> None:
        """`count` is as it was before the refused request, so that threads refused together sign in once."""
        async with self._lock:
            if self.count != count:
                return
            said = f"It said: {words_of(refusal)}"
            for method in self._fitting():
                try:
                    async with asyncio.timeout(SIGN_IN_SECONDS):
                        await self._send("authenticate", {"methodId": method.id})
                except RequestError as error:
                    said = f"To “{method.id}” it said: {words_of(error)}"
                except TimeoutError:
                    said = f"“{method.id}” took over {SIGN_IN_SECONDS} seconds, and may wait for a browser."
                    break
                else:
                    self.count += 1
                    return
            raise self.failure(said)

    def failure(self, said: str) -> SignedOut:
        ids = ", ".join(method.id for method in self._methods)
        choose = f" To choose how it signs in, set {METHOD_VARIABLE} there to one of: {ids}." if ids else ""
        return SignedOut(f"{ADVICE}{choose} {said}")

    def _fitting(self) -> list[Method]:
        if named := self._env.get(METHOD_VARIABLE):
            if chosen := [method for method in self._methods if method.id == named]:
                return chosen
            raise self.failure(f"It has no method “{named}” that works without a terminal.")
        if len(self._methods) == 1:
            return [method for method in self._methods if not method.needs_person]
        # Not without a key: Gemini CLI forgets its Google account when it is asked for another method.
        return [method for method in self._methods if method.takes_key and self._env]
