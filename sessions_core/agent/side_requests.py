from contextlib import aclosing
from dataclasses import replace

from sessions_core.model import Delta, Finish, Model, ModelError, Request, UserSays

FEWEST_BYTES_PER_TOKEN = 2


async def ask(model: Model, instructions: str, text: str, max_tokens: int) -> str:
    """One question outside any conversation. The answer holds none of the model's reasoning.

    `max_tokens` is meant for the answer. A model that spends them on thinking is asked again with no limit.
    """
    request = Request(instructions, [UserSays(text)], max_tokens=max_tokens, background=True)
    answer, finish = await _answer(model, request)
    if finish.reason == "max_tokens" and len(answer.encode()) < max_tokens * FEWEST_BYTES_PER_TOKEN:
        answer, finish = await _answer(model, replace(request, max_tokens=None))
    if not answer:
        raise ModelError("empty", f"{model.name} answered with no text.")
    return answer


async def _answer(model: Model, request: Request) -> tuple[str, Finish]:
    pieces, finish = [], Finish("end_turn")
    async with aclosing(model.stream(request)) as chunks:
        async for chunk in chunks:
            if isinstance(chunk, Finish):
                finish = chunk
            elif isinstance(chunk, Delta) and chunk.kind == "text":
                pieces.append(chunk.text)
    return "".join(pieces).strip(), finish
