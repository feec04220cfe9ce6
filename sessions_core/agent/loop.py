"""The turn loop: ask the model, run its calls, and ask again, until it answers or a person is needed."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from itertools import takewhile

from sessions_core.agent import dates, files, structured, window
from sessions_core.agent.calls import Toolbox
from sessions_core.agent.context import utterances
from sessions_core.agent.images import ResultImages
from sessions_core.agent.results import source_numbers
from sessions_core.agent.steps import steps_of, unanswered
from sessions_core.agent.unasked import unasked_calls
from sessions_core.model import ContextExceededError, Delta, Finish, Loss, ModelError, Notice, Request, Usage
from sessions_core.options import after
from sessions_core.parts import NoticePart, Part, ToolCallPart, is_unasked, text_of
from sessions_core.ports import Entry, Failure, Fill, Outcome, Pause, Reason, Recorder, TurnInput
from sessions_core.tasks import collected
from sessions_core.tools.tool import Policy

RESULT_CHARACTERS = 50_000


async def run_turn(turn: TurnInput, recorder: Recorder) -> Outcome | Pause:
    """Go on from the history, whose last entry is the answer so far.

    Cancelling this closes the upstream request, and cancels the tools that are running.
    """
    return await _Loop(turn, recorder).run()


class _Loop:
    def __init__(self, turn: TurnInput, recorder: Recorder) -> None:
        self._turn = turn
        self._recorder = recorder
        self._summary = turn.summary
        self._history: list[Entry] = []
        self._parts: list[Part] = []
        self._images = ResultImages(turn.model, recorder)
        self._usage = Usage()
        self._fill: Fill | None = None
        self._tools = [tool for tool in turn.tools if tool.policy != Policy.DENY]
        self._searches = any(tool.spec.name == files.SEARCH_TOOL for tool in self._tools)
        self._computes = any(tool.spec.name == files.CODE_TOOL for tool in self._tools)

    async def run(self) -> Outcome | Pause:
        try:
            await self._turn.model.prepare()
            self._extend(self._turn.history)
            taken = len(steps_of(self._parts))
            prompts = [entry for entry in self._turn.history if entry.is_prompt]
            if prompts and not taken and not self._searches:
                files.require_fit(self._shown(prompts[-1]), self._turn.model)
            while True:
                if calls := unanswered(self._parts):
                    if question := await self._toolbox().run(calls, self._add):
                        return Pause(question, self._usage)
                    if taken >= self._turn.max_steps and (outcome := await self._ending("max_steps")):
                        return outcome
                if taken:
                    self._extend(await self._recorder.steer(self._usage))
                finish = await self._step()
                taken += not is_unasked(finish.calls)
                if finish.calls and finish.reason == "end_turn":
                    await self._add(*self._with_unique_ids(finish.calls))
                elif outcome := await self._ending(finish.reason):
                    return outcome
        except ModelError as error:
            return self._outcome("error", Failure(error.code, error.detail))

    async def _ending(self, reason: Reason) -> Outcome | None:
        """None if the answer doesn't fit the turn's schema, and the model is to try again."""
        if (schema := self._turn.options.get("schema")) is None:
            return self._outcome(reason)
        verdict = await structured.judged(schema, self._parts, reason)
        if verdict.problems:
            await self._add(structured.asking_again(verdict.problems))
            return None
        return replace(self._outcome(reason), output=verdict.output)

    def _outcome(self, reason: Reason, failure: Failure | None = None) -> Outcome:
        return Outcome(reason, failure, self._usage, self._fill)

    def _shown(self, entry: Entry) -> Entry:
        return files.left_to_code(entry) if self._computes else entry

    def _extend(self, entries: Sequence[Entry]) -> None:
        """The last of them becomes the answer that is being written."""
        self._history += [
            files.fitted(self._shown(entry), self._turn.model, searchable=self._searches) for entry in entries
        ]
        if entries and entries[-1].role == "assistant":
            self._parts = list(entries[-1].parts)
            self._history[-1] = replace(entries[-1], parts=self._parts)

    async def _add(self, *parts: Part) -> None:
        await self._recorder.add(parts)
        self._parts += parts

    async def _tell(self, loss: Loss) -> None:
        """Once in an answer, however many of its steps it holds for."""
        notice: NoticePart = {"type": "notice", "text": loss.text}
        earlier = self._turn.history if loss.lasting else ()
        if notice not in self._parts and not any(notice in entry.parts for entry in earlier):
            await self._add(notice)

    def _with_unique_ids(self, calls: Sequence[ToolCallPart]) -> list[ToolCallPart]:
        """Some servers number their calls anew in each step."""
        used = {part["id"] for entry in self._history for part in entry.parts if part["type"] == "tool_call"}
        unique = [call.copy() for call in calls]
        for call in unique:
            while call["id"] in used:
                call["id"] += f"_{len(used)}"
            used.add(call["id"])
        return unique

    def _toolbox(self) -> Toolbox:
        since_prompt = takewhile(lambda entry: not entry.is_prompt, reversed(self._history))
        parts = [part for entry in since_prompt for part in entry.parts]
        cut_off = {part["name"] for part in parts if part["type"] == "tool_result" and part.get("cut_off")}
        cap = min(RESULT_CHARACTERS, self._turn.model.context_tokens or RESULT_CHARACTERS)
        turn = self._turn
        numbers = source_numbers(part for entry in self._history for part in entry.parts)
        return Toolbox(turn.tools, turn.call, cap, cut_off, numbers, self._recorder, turn.attended)

    async def _request(self) -> Request:
        turn = self._turn
        offered = tuple(tool.spec for tool in self._tools)
        said = await self._images.added_to(await collected(utterances(self._history, self._summary)))
        system = dates.dated(turn.instructions, self._history)
        options = after(turn.options, self._parts)
        temperature = options.get("temperature", turn.temperature)
        max_tokens = min(filter(None, [options.get("max_tokens"), turn.max_tokens]), default=None)
        request = Request(system, said, offered, temperature, max_tokens, options=options)
        return (
            structured.instructed(request, options["schema"], self._parts) if "schema" in options else request
        )

    async def _step(self) -> Finish:
        request, size = await self._request(), self._turn.model.context_tokens
        if size and window.estimate(request) > size * window.FULL:
            request = await self._compacted(size * window.KEPT)
            if window.estimate(request) > size * window.FULL:
                request = await self._without_old_results(request)
        await self._tell_of_limits()
        written = text_of(self._parts)
        try:
            return await self._stream(request)
        except ContextExceededError:
            if text_of(self._parts) != written:
                raise
            if self._searches:
                self._history[:] = map(files.left_to_search, self._history)
                await self._tell_of_limits()
            smaller = await self._without_old_results(await self._compacted(0))
            if smaller == request:
                raise
        return await self._stream(smaller)

    async def _tell_of_limits(self) -> None:
        caveats = (Loss(tool.caveat, lasting=True) for tool in self._tools if tool.caveat)
        for loss in (*files.losses(self._history, self._turn.model), *self._images.losses, *caveats):
            await self._tell(loss)

    async def _compacted(self, kept_tokens: float) -> Request:
        if count := window.compactable(self._history, kept_tokens):
            await self._recorder.notice("Summarizing earlier messages, to make room.")
            self._summary = await self._recorder.compact(self._summary, self._history[:count])
            del self._history[:count]
            await self._recorder.notice("")
            await self._tell(window.summarized(self._turn.model))
        return await self._request()

    async def _without_old_results(self, request: Request) -> Request:
        if (smaller := window.without_old_results(request)) != request:
            await self._tell(window.results_cut(self._turn.model))
        return smaller

    async def _stream(self, request: Request) -> Finish:
        finish, noticed, write = None, False, self._recorder.write
        texts: list[str] = []
        try:
            async with aclosing(self._turn.model.stream(request)) as chunks:
                async for chunk in chunks:
                    if isinstance(chunk, Notice):
                        await self._recorder.notice(chunk.text)
                        noticed = True
                        continue
                    if noticed:
                        await self._recorder.notice("")
                        noticed = False
                    if isinstance(chunk, Delta):
                        write(chunk)
                        if chunk.kind == "text":
                            texts.append(chunk.text)
                    elif isinstance(chunk, Loss):
                        await self._tell(chunk)
                        if chunk.of_tools and (calls := unasked_calls(self._tools, self._history)):
                            return Finish("end_turn", calls)
                    else:
                        finish = chunk
        finally:
            if text := "".join(texts):
                self._parts.append({"type": "text", "text": text})
        if finish is None:
            raise ModelError("cut_off", "The model's answer ended before it was finished.")
        self._usage += finish.usage
        if window.may_be_cut(request, finish.usage, self._turn.model.context_tokens):
            await self._tell(window.overfull(self._turn.model))
        used = finish.usage.input_tokens + finish.usage.output_tokens
        self._fill = Fill(used or window.estimate(await self._request()), self._turn.model.context_tokens)
        return finish
