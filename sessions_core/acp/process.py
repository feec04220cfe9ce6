"""One run of an agent's command, shared by the turns of many threads."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from acp import PROTOCOL_VERSION, RequestError, schema
from acp.connection import Connection
from pydantic import BaseModel, ValidationError

from sessions_core.acp.exchange import Exchange, Reply, Update
from sessions_core.acp.faults import Fault, Lost, words_of
from sessions_core.acp.pipe import MESSAGE_BYTES, Pipe
from sessions_core.acp.signing_in import SignIn
from sessions_core.acp.spec import AgentSpec
from sessions_core.ports import Bookmark
from sessions_core.programs import Program
from sessions_core.tasks import Background

START_SECONDS = 120
CANCEL_SECONDS = 5
FAULT_CHARACTERS = 1_000
LAST_WORDS_CHARACTERS = 1_000
AUTH_REQUIRED = RequestError.auth_required().code
SIGNED_IN_AGAIN = "had to sign in again. Retry, and if this comes back, check its key."
WORK = ("agent_message_chunk", "agent_thought_chunk", "tool_call", "tool_call_update")

GREETING = schema.InitializeRequest(
    protocol_version=PROTOCOL_VERSION,
    client_capabilities=schema.ClientCapabilities(
        fs=schema.FileSystemCapabilities(read_text_file=False, write_text_file=False), terminal=False
    ),
    client_info=schema.Implementation(name="agentsite", version=version("agentsite")),
)


class Process:
    _connection: Connection

    def __init__(self, spec: AgentSpec, background: Background) -> None:
        self.spec = spec
        self.bookmarks: dict[str, Bookmark] = {}
        """By thread: the session that this process has in its memory."""
        self.loads = self.closes = self.sees = False
        self.product = ""
        """What the agent calls itself."""
        self._sign_in = SignIn(spec, lambda method, params: self._connection.send_request(method, params))
        self._background = background
        self._program: Program | None = None
        self._exchanges: set[Exchange] = set()
        self._users = 0
        self._retired = False
        self._ending = ""
        self._settled = asyncio.Event()
        self._hang_up = asyncio.Event()
        self._task = background.start(self._hold())
        self._task.add_done_callback(lambda _: self.close("could not be started."))

    @property
    def usable(self) -> bool:
        return not (self._retired or self._ending)

    @property
    def gone(self) -> bool:
        return self._task.done()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._retired and not self._users:
                self.close()

    async def started(self) -> None:
        await self._settled.wait()
        if self._ending:
            raise Lost(self._ending)

    def ask(self, thread_id: str, method: str, request: BaseModel) -> Exchange:
        """The request belongs to the process, so that its end is known even if its turn has gone."""
        params = _dump(request)
        self._exchanges.add(exchange := Exchange(thread_id, method, params.get("sessionId")))
        self._background.start(self._request(exchange, params))
        return exchange

    def is_busy_with(self, thread_id: str) -> bool:
        return any(exchange.thread_id == thread_id for exchange in self._exchanges)

    async def cancel(self, thread_id: str) -> None:
        """Stop what the agent does for a thread. One that goes on regardless is retired."""
        for exchange in [exchange for exchange in self._exchanges if exchange.thread_id == thread_id]:
            if exchange.method == "session/prompt":
                with suppress(ConnectionError):
                    params = {"sessionId": exchange.session_id}
                    await self._connection.send_notification("session/cancel", params)
            try:
                await asyncio.wait_for(exchange.replied.wait(), CANCEL_SECONDS)
            except TimeoutError:
                await self.retire()

    async def put_away(self, thread_id: str) -> None:
        """Let the agent free the thread's session."""
        if (bookmark := self.bookmarks.pop(thread_id, None)) and self.closes:
            request = schema.CloseSessionRequest(session_id=bookmark.session)
            with suppress(Fault):
                await self.ask("", "session/close", request).reply(CANCEL_SECONDS)

    async def retire(self) -> None:
        """Take no more turns, and end once those under way are over. With none, return when it is gone."""
        self._retired = True
        if not self._users:
            self.close()
        if self._ending:
            await asyncio.wait([self._task])

    def close(self, why: str = "was ended.") -> None:
        self._ending = self._ending or why
        self._settled.set()
        self._hang_up.set()

    def explain(self, fault: Fault) -> str:
        """Scrubbed before it is cut, since a part of a secret would go unrecognised."""
        scrub = self.spec.scrub
        sentence = f"The agent “{self.spec.name}” {scrub(str(fault))[:FAULT_CHARACTERS]}"
        words = scrub(self._program.last_words).strip()[-LAST_WORDS_CHARACTERS:] if self._program else ""
        return f"{sentence}\nIts last words: {words}" if words and isinstance(fault, Lost) else sentence

    async def _hold(self) -> None:
        spec = self.spec
        if spec.problem:
            return self.close(spec.problem)
        try:
            program = await Program.start(spec.command, dict(spec.env), MESSAGE_BYTES, spec.folder)
        except OSError as error:
            return self.close(
                f"could not be started ({error.filename or spec.command[0]}: {error.strerror})."
            )
        self._program = program
        try:
            async with Connection(self._handle, Pipe(program, self.close)) as self._connection:
                self._background.start(self._greet())
                await self._hang_up.wait()
        finally:
            self.close()
            await program.end()

    async def _greet(self) -> None:
        try:
            seconds = min(self.spec.silence_seconds, START_SECONDS)
            reply = await self.ask("", "initialize", GREETING).reply(seconds)
            greeting = reply.read(schema.InitializeResponse)
            if (spoken := greeting.protocol_version) != PROTOCOL_VERSION:
                raise Lost(f"speaks version {spoken} of the protocol, and this site {PROTOCOL_VERSION}.")
        except Fault as fault:
            self.close(str(fault))
            return
        self._sign_in.learn(reply.result.get("authMethods"))
        self.product = greeting.agent_info.name if greeting.agent_info else ""
        if can := greeting.agent_capabilities:
            self.loads = bool(can.load_session)
            self.closes = bool(can.session_capabilities and can.session_capabilities.close)
            self.sees = bool(can.prompt_capabilities and can.prompt_capabilities.image)
        self._settled.set()

    async def _request(self, exchange: Exchange, params: dict[str, Any]) -> None:
        try:
            exchange.put(Reply(await self._send_signed_in(exchange, params)))
        except RequestError as error:
            if error.code == AUTH_REQUIRED:
                exchange.put(self._sign_in.failure(f"It said: {words_of(error)}"))
            else:
                exchange.put(Fault(f"answered with an error: {words_of(error)}"))
        except Fault as fault:
            exchange.put(fault)
        except ConnectionError:
            self.close("closed the connection.")
            exchange.put(Lost(self._ending))
        finally:
            self._exchanges.remove(exchange)
            exchange.replied.set()

    async def _send_signed_in(self, exchange: Exchange, params: dict[str, Any]) -> Any:
        count = self._sign_in.count
        try:
            return await self._connection.send_request(exchange.method, params)
        except RequestError as error:
            if error.code != AUTH_REQUIRED:
                raise
            await self._sign_in.renew(error, count)
            # A prompt that was stopped meanwhile must not start, and one that has begun must not run twice.
            if not exchange.listening or (exchange.has_work and exchange.method == "session/prompt"):
                raise Fault(f"{SIGNED_IN_AGAIN} It said: {words_of(error)}") from None
        return await self._connection.send_request(exchange.method, params)

    async def _handle(self, method: str, params: Any, is_notification: bool) -> dict[str, Any] | None:
        session_id = params.get("sessionId") if isinstance(params, dict) else None
        exchange = next((one for one in self._exchanges if one.hears(session_id)), None)
        if is_notification:
            if exchange and method == "session/update":
                update = params.get("update")
                exchange.has_work |= isinstance(update, dict) and update.get("sessionUpdate") in WORK
                exchange.put(Update.of(params))
            return None
        if method != "session/request_permission":
            raise RequestError.method_not_found(method)
        try:
            request = schema.RequestPermissionRequest.model_validate(params)
        except ValidationError:
            raise RequestError.invalid_params() from None
        if exchange and (option_id := await exchange.permit(request)) is not None:
            return {"outcome": {"outcome": "selected", "optionId": option_id}}
        return {"outcome": {"outcome": "cancelled"}}


def _dump(request: BaseModel) -> dict[str, Any]:
    return request.model_dump(mode="json", by_alias=True, exclude_none=True, exclude_unset=True)
