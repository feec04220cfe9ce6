import re
import textwrap

from sessions_core.agent.side_requests import ask
from sessions_core.model import Model

INSTRUCTIONS = "You write short titles for conversations. Reply with the title alone."
PROMPT_CHARACTERS = 1_000
TITLE_CHARACTERS = 70


async def make_title(model: Model, prompt: str) -> str:
    question = (
        f"Write a title of two to six words for a conversation that begins:\n\n{prompt[:PROMPT_CHARACTERS]}"
    )
    await model.prepare()
    # A reasoning model spends most of its tokens before the title; a small one rambles on after it.
    room = min(1_000, (model.context_tokens or 100_000) // 100)
    answer = await ask(model, INSTRUCTIONS, question, room)
    line = re.sub(r"^[\s#*]*(title\s*:[\s*]*)?", "", answer, flags=re.IGNORECASE).partition("\n")[0]
    title = line.strip().strip(" *\"'“”.")
    return textwrap.shorten(title, TITLE_CHARACTERS, placeholder="") or title[:TITLE_CHARACTERS]
