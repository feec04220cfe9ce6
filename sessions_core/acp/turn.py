"""An ACP agent's turn: find its session, prompt it, and record what it does until it replies."""

import json
from contextlib import closing
from dataclasses import replace

from acp import schema

from sessions_core.acp.approvals import Approvals
from sessions_core.acp.briefing import Briefing
from sessions_core.acp.exchange import Exchange, Permission, Reply, Update
from sessions_core.acp.faults import Fault, Lost, SignedOut
from sessions_core.acp.process import Process
from sessions_core.acp.spec import AgentSpec
from sessions_core.acp.tokens import usage_of
from sessions_core.acp.update_writer import UpdateWriter
from sessions_core.ports import Bookmark, Failure, Outcome, Reason, Recorder, TurnInput

NO_SCHEMA = "An ACP agent can't be held to a schema. Choose another agent."
UNSENT = "An ACP agent chooses its own settings, so it didn't get this prompt's {names}."


async def run_acp_turn(process: Process, spec: AgentSpec, turn: TurnInput, recorder: Recorder) -> Outcome:
    """The sibling of `run_turn`. Raises a `Fault` once the text so far is written."""
    if "schema" in turn.options:
        return Outcome("error", Failure("invalid", NO_SCHEMA))
    thread_id, briefing = turn.call.thread_id, Briefing(spec, turn)
    await process.started()
    known = turn.bookmark if turn.bookmark and briefing.follows(turn.bookmark) else None
    try:
        known = known and await _resume(process, spec, thread_id, known)
    except SignedOut:
        raise
    except Lost:
        await recorder.set_bookmark(None)  # Or the thread would fail in the same way for ever.
        raise
    if known:
        session_id, blocks = known.session, briefing.going_on(known, process.sees)
    else:
        session_id = await _begin(process, spec, thread_id)
        process.bookmarks[thread_id] = replace(briefing.bookmark(session_id), through="")
        blocks = await briefing.afresh(recorder, process.sees)
    bookmark = process.bookmarks[thread_id] = briefing.bookmark(session_id)
    updates = UpdateWriter(recorder, spec.scrub)
    for loss in briefing.losses:
        await updates.note(loss)
    if names := sorted(turn.options.keys() - {"client"}):
        await updates.note(UNSENT.format(names=", ".join(names)))
    request = schema.PromptRequest(session_id=session_id, prompt=[*blocks])
    with closing(process.ask(thread_id, "session/prompt", request)) as exchange:
        await recorder.set_bookmark(bookmark)
        try:
            reply = await _follow(exchange, updates, recorder, spec)
        except Fault:
            updates.flush()
            if not (known or updates.written):
                await recorder.set_bookmark(None)  # It may not have taken in what a new session is told.
            raise
    updates.flush()
    response = reply.read(schema.PromptResponse)
    reason: Reason = "max_steps" if response.stop_reason == "max_turn_requests" else response.stop_reason
    return Outcome(reason, usage=usage_of(response.usage, process.product), fill=updates.fill)


async def _resume(process: Process, spec: AgentSpec, thread_id: str, stored: Bookmark) -> Bookmark | None:
    if process.bookmarks.get(thread_id) == stored:
        return stored
    # If it has that session in another state, another server process has run turns in it since.
    if not process.loads or _has(process, stored.session):
        return None
    await process.put_away(thread_id)
    request = schema.LoadSessionRequest(session_id=stored.session, cwd=spec.folder, mcp_servers=[])
    try:
        await process.ask(thread_id, "session/load", request).reply(spec.silence_seconds)
    except Lost:
        raise
    except Fault:
        return None
    return stored


async def _begin(process: Process, spec: AgentSpec, thread_id: str) -> str:
    await process.put_away(thread_id)
    request = schema.NewSessionRequest(cwd=spec.folder, mcp_servers=[])
    try:
        reply = await process.ask(thread_id, "session/new", request).reply(spec.silence_seconds)
    except Fault as fault:
        raise Lost(str(fault)) from None
    session_id = reply.read(schema.NewSessionResponse).session_id
    if not session_id or _has(process, session_id):
        raise Lost("gave a new session no id of its own.")
    return session_id


def _has(process: Process, session_id: str) -> bool:
    return any(bookmark.session == session_id for bookmark in process.bookmarks.values())


async def _follow(exchange: Exchange, updates: UpdateWriter, recorder: Recorder, spec: AgentSpec) -> Reply:
    """Every write is made here, one after the other, as a recorder requires."""
    with closing(Approvals(recorder, updates, spec.scrub, exchange.put)) as approvals:
        while True:
            match item := await exchange.next(None if approvals.asking else spec.silence_seconds):
                case Reply():
                    return item
                case Update():
                    await updates.apply(json.loads(item.text))
                case Permission():
                    await approvals.add(item)
                case _:
                    await approvals.decide(item)
            await approvals.advance()
