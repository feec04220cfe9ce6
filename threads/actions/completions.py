"""Starts the turn that an OpenAI client asks for: in a new thread, or after what one of its threads holds.

A turn that calls the client's tools waits. The request with the results ends it, and starts the next.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, steps_of
from sessions_core.options import Options
from sessions_core.parts import ToolCallPart
from sessions_core.ports import Outcome
from threads.actions import client_history, queue, runs
from threads.actions.access import acting, membership, update_access
from threads.actions.client_history import Said, digest_of
from threads.actions.forks import forking
from threads.actions.named_people import tell_named
from threads.actions.prompts import Accepted, set_preview
from threads.actions.threads import create_thread, delete_thread
from threads.hooks import uploaders
from threads.log.change import Change, changing
from threads.log.replies import Reply, read_reply
from threads.log.transactions import writing
from threads.models import Exchange, Message, Role, Thread, Turn
from threads.refusals import Busy, Conflict, Invalid, NotFound
from threads.signals import answer_fetched

WAIT_FOR_RESULTS = timedelta(hours=1)
BATCH = 20
MAX_FOLLOWING = 50
"""Each of these messages is saved with its event, while the thread is locked."""
CALL_ID = re.compile(r"call_([0-9a-f]{32})_\d+")


@dataclass(frozen=True, slots=True)
class ClientRequest:
    model: str
    """As the client named it."""
    agent: str
    options: Options
    conversation: Sequence[Said]
    source: str
    """The request's field that held the conversation."""
    results: Mapping[str, str] = field(default_factory=dict)
    """By the client's ids, for calls that were made before `conversation` begins."""
    instructions: str = ""
    system: str = ""
    """Follows the instructions. Unlike them, it holds for the responses that follow too."""
    echo: dict[str, Any] | None = None
    listed: bool = False
    """Whether a new thread shows in the sidebar."""


@dataclass(frozen=True, slots=True)
class Begun:
    exchange: Exchange
    accepted: Accepted


def complete(user: AbstractBaseUser, request: ClientRequest) -> Begun:
    """The request holds the whole conversation. Store all of it or nothing."""
    _match(request, None, ())
    digest = digest_of(request.conversation)
    if found := _answered_exchange(user, request):
        earlier, reply, results = found
        with suppress(NotFound), acting(earlier.thread_id, user, Role.EDITOR) as change:
            if _ends_with(change, reply):
                return _go_on(change, user, replace(request, conversation=()), results, digest)
    _upload(user, request)
    return _in_new_thread(user, request, digest)


def complete_in(thread_id: str, user: AbstractBaseUser, request: ClientRequest) -> Begun:
    """The thread's own history counts, so only the request's last message is added, or its last results."""
    update_access(thread_id, user.pk)
    thread = membership(thread_id, user, Role.EDITOR).thread
    request = replace(request, system=request.system or thread.instructions)
    last = request.conversation[-1] if request.conversation else None
    if last and last.role == Message.Role.USER:
        request = replace(request, conversation=[last], results={})
        _upload(user, request)
        with acting(thread_id, user, Role.EDITOR) as change:
            if (turn := _held_turn(change)) and turn.user_id == user.pk:
                _give_up(change, turn)
            return _go_on(change, user, request, {})
    request = replace(request, conversation=(), results=_results_of(last) if last else request.results)
    with acting(thread_id, user, Role.EDITOR) as change:
        earlier = _caller_of(user, request.results)
        if not earlier or not _ends_with(change, reply := read_reply(earlier.message_id)):
            raise Conflict(_("That thread doesn’t wait for these results. Send them without its id."))
        return _go_on(change, user, request, _match(request, earlier, reply.calls))


def follow(previous: Exchange, user: AbstractBaseUser, request: ClientRequest) -> Begun:
    """Go on from a response. Where its thread has moved on since, a copy does, and leaves that in peace."""
    if len(request.conversation) > MAX_FOLLOWING:
        detail = _("At most %d messages may follow a response. Send a longer conversation without its id.")
        raise Invalid(detail % MAX_FOLLOWING, request.source)
    reply = read_reply(previous.message_id)
    if not reply.is_over or not reply.answer:
        raise Busy(_("The previous response is still in progress."))
    results = _match(request, previous, reply.calls)
    request = replace(request, system=_joined(previous.system, request.system))
    _upload(user, request)
    with acting(previous.thread_id, user, Role.EDITOR) as change:
        if _ends_with(change, reply):
            return _go_on(change, user, request, results)
    with forking(previous.thread_id, user, reply.answer["id"], any_branch=True, results=results) as change:
        change.thread.members.update(archived=not request.listed)
        return _go_on(change, user, request, {})


def stop(exchange: Exchange, user: AbstractBaseUser) -> None:
    """Harmless for one that is over, whatever its thread is doing by now."""
    with acting(exchange.thread_id, user, Role.EDITOR) as change:
        if not read_reply(exchange.message_id).is_over and (turn := queue.active_turn(change)):
            _give_up(change, turn)


def forget(exchange: Exchange, user: AbstractBaseUser) -> None:
    """Its thread goes to the trash with the last of its responses, unless someone has taken it up."""
    with writing():
        stop(exchange, user)
        exchange.delete()
        members = exchange.thread.members.values_list("archived", "role")[:2]
        others = Exchange.objects.filter(thread=exchange.thread)
        if list(members) == [(True, Role.OWNER)] and not others.exists():
            delete_thread(exchange.thread_id, user)


def give_up_on_clients() -> bool:
    """Stop a batch of turns whose clients haven't returned. Results that come later start a new thread."""
    due = Turn.objects.filter(
        status=Turn.Status.WAITING,
        held_calls__isnull=False,
        thread__wakes_at=None,
        thread__deleted_at=None,
        claimed_at__lt=timezone.now() - WAIT_FOR_RESULTS,
    )
    found = list(due.values_list("id", "thread_id")[:BATCH])
    for turn_id, thread_id in found:
        with suppress(NotFound), changing(thread_id) as change:
            if turn := due.filter(id=turn_id).first():  # The results may have got the lock first.
                _give_up(change, turn)
    return bool(found)


def _in_new_thread(user: AbstractBaseUser, request: ClientRequest, digest: str) -> Begun:
    earlier = list(request.conversation)
    prompts = [earlier.pop()] if earlier and earlier[-1].role == Message.Role.USER else []
    with writing():
        thread = create_thread(user, agent=request.agent).thread
        thread.members.update(archived=not request.listed)
        history = [said.message(thread, user.pk) for said in earlier]
        client_history.store(thread, history)
        with acting(thread.id, user, Role.EDITOR) as change:
            if history and not prompts:
                set_preview(change.thread, history[0])
            return _go_on(change, user, replace(request, conversation=prompts), {}, digest)


def _go_on(
    change: Change,
    user: AbstractBaseUser,
    request: ClientRequest,
    results: Mapping[str, str],
    digest: str = "",
) -> Begun:
    thread = change.thread
    if results:
        _settle(change, user, results)
    if thread.status != Thread.Status.IDLE:
        raise Busy(_("The agent is still answering in this thread."))
    thread.agent, thread.instructions = request.agent, _joined(request.instructions, request.system)
    picked = request.model if request.options["client"] == "model" else None
    turn = runs.new_turn(thread, user.pk, model=picked, options=request.options)
    messages = [said.message(thread, user.pk) for said in request.conversation]
    prompt = messages.pop() if messages and messages[-1].role == Message.Role.USER else None
    if messages:
        queue.place(change, *messages)
    answer = queue.new_answer(turn)
    if prompt:
        prompt.turn = turn
        set_preview(thread, prompt)
    queue.start(change, turn, prompt, answer)
    if prompt:
        tell_named(change, prompt)
    exchange = Exchange.objects.create(
        thread=thread,
        user_id=user.pk,
        message=prompt or answer,
        model=request.model,
        digest=digest,
        system=request.system if request.echo else "",
        echo=request.echo,
    )
    return Begun(exchange, Accepted(exchange.message, thread.seq))


def _settle(change: Change, user: AbstractBaseUser, results: Mapping[str, str]) -> None:
    """End the waiting turn with its results. The next one goes ahead of the queue."""
    turn, answer = change.thread.turns.active().get(), queue.streaming_answer(change)
    calls = {part["id"]: part for part in answer.parts if part["type"] == "tool_call"}
    answer.parts += [result_of(calls[id], content) for id, content in results.items()]
    change.save(answer)
    queue.end(change, turn, Outcome("end_turn"))
    answer_fetched.send(Message, user_id=user.pk, thread_id=change.thread.id, message_ids=[answer.id])


def _give_up(change: Change, turn: Turn) -> None:
    queue.end(change, turn, Outcome("cancelled"))
    queue.start_next(change)


def _held_turn(change: Change) -> Turn | None:
    turn = queue.active_turn(change)
    return turn if turn and turn.held_calls and not change.thread.wakes_at else None


def _ends_with(change: Change, reply: Reply) -> bool:
    """Whether the thread stands where this reply left it."""
    leaf = change.thread.messages.branch().values_list("id", flat=True).last()
    if not reply.answer or str(leaf) != reply.answer["id"]:
        return False
    return bool(_held_turn(change)) if reply.calls else change.thread.status == Thread.Status.IDLE


def _match(request: ClientRequest, earlier: Exchange | None, calls: Sequence[ToolCallPart]) -> dict[str, str]:
    """The request's results by the stored ids of their calls, each of which must have one."""
    ids = {earlier.call_id(index): call["id"] for index, call in enumerate(calls)} if earlier else {}
    if unknown := request.results.keys() - ids.keys():
        raise Invalid(_("No tool call with the id “%s” waits for a result.") % min(unknown), request.source)
    if missing := ids.keys() - request.results.keys():
        raise Invalid(_("The tool call “%s” has no result.") % min(missing), request.source)
    return {ids[id]: content for id, content in request.results.items()}


def _results_of(said: Said) -> dict[str, str]:
    return {part["id"]: part["content"] for part in said.parts if part["type"] == "tool_result"}


def _caller_of(user: AbstractBaseUser, results: Mapping[str, str]) -> Exchange | None:
    named = CALL_ID.fullmatch(next(iter(results), ""))
    return Exchange.objects.filter(id=named[1], user=user.pk).first() if named else None


def _answered_exchange(
    user: AbstractBaseUser, request: ClientRequest
) -> tuple[Exchange, Reply, dict[str, str]] | None:
    """The exchange that this conversation repeats word for word, adding only the results of its calls."""
    *before, last = request.conversation
    earlier = _caller_of(user, results := _results_of(last))
    if not earlier or (earlier.model, earlier.digest) != (request.model, digest_of(before)):
        return None
    reply, [step] = read_reply(earlier.message_id), steps_of(last.parts)
    ours = [(earlier.call_id(index), *_meaning(call)) for index, call in enumerate(reply.calls)]
    theirs = [(call["id"], *_meaning(call)) for call in step.calls]
    if ours != theirs or step.text.strip() != reply.content.strip():
        return None
    return earlier, reply, _match(replace(request, results=results), earlier, reply.calls)


def _meaning(call: ToolCallPart) -> tuple[str, object]:
    """Clients parse the arguments, and write them again in their own way."""
    try:
        return call["name"], json.loads(call["arguments"].strip() or "{}")
    except (ValueError, RecursionError):
        return call["name"], call["arguments"]


def _upload(user: AbstractBaseUser, request: ClientRequest) -> None:
    """Before any lock is taken. If the request is then refused, they are swept like any unsent upload."""
    for said in request.conversation:
        said.uploads = [uploaders[-1](user, SimpleUploadedFile(*file)) for file in said.files]
        for file in said.uploads:
            if file["kind"] == "unusable":
                detail = _("“%(name)s” can’t be read. %(note)s")
                raise Invalid(detail % {"name": file["name"], "note": file["note"] or ""}, request.source)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
