"""The turn loop."""

from contextlib import aclosing

from sessions_core.agent.context import conversation
from sessions_core.model import Delta, Finish, Model, ModelError, Notice, Request
from sessions_core.ports import Failure, Outcome, Recorder, TurnInput


async def run_turn(turn: TurnInput, recorder: Recorder) -> Outcome:
    """Answer the history. Cancelling this closes the upstream request."""
    try:
        finish = await _step(turn.model, Request(turn.instructions, conversation(turn.history)), recorder)
    except ModelError as error:
        return Outcome("error", Failure(error.code, error.detail))
    return Outcome(finish.reason, usage=finish.usage)


async def _step(model: Model, request: Request, recorder: Recorder) -> Finish:
    finish, noticed = None, False
    async with aclosing(model.stream(request)) as chunks:
        async for chunk in chunks:
            if isinstance(chunk, Delta):
                if noticed:
                    await recorder.notice("")
                    noticed = False
                recorder.write(chunk)
            elif isinstance(chunk, Notice):
                await recorder.notice(chunk.text)
                noticed = True
            else:
                finish = chunk
    if finish is None:
        raise ModelError("cut_off", "The model's answer ended before it was finished.")
    return finish
