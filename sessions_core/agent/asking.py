from contextlib import aclosing

from sessions_core.model import Delta, Model, ModelError, Request, UserSays


async def ask(model: Model, instructions: str, text: str, max_tokens: int) -> str:
    """One question outside any conversation. The answer holds none of the model's reasoning."""
    request = Request(instructions, [UserSays(text)], max_tokens=max_tokens, background=True)
    async with aclosing(model.stream(request)) as chunks:
        pieces = [chunk.text async for chunk in chunks if isinstance(chunk, Delta) and chunk.kind == "text"]
    if not (answer := "".join(pieces).strip()):
        raise ModelError("empty", f"{model.name} answered with no text.")
    return answer
