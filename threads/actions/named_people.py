"""Finds the members that a text names as `@username`, and tells the features."""

import re
from collections.abc import Collection, Iterator

from threads.actions.outside_data import own_words
from threads.log.change import Change
from threads.models import Message
from threads.signals import people_mentioned
from threads.users import active, username_at

CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
SIGN = re.compile(r"(?<![\w@/])@(?=\w)")
"""Not the one inside an e-mail address or a URL."""
NAME_GOES_ON = re.compile(r"[.@+-]{0,3}\w")


def names_in(text: str, usernames: Collection[str]) -> set[str]:
    """Those of `usernames` that the text has outside its code. Case counts only between namesakes."""
    spellings: dict[str, list[str]] = {}
    for name in usernames:
        spellings.setdefault(name.casefold(), []).append(name)
    beginnings = {name[: end + 1] for name in spellings for end in range(len(name))}
    prose, found = CODE.sub(" ", own_words(text)), set()
    for sign in SIGN.finditer(prose):
        for typed in _readings(prose, sign.end(), beginnings):
            alike = spellings.get(typed.casefold(), [])
            if typed in alike or len(alike) == 1:
                found.add(typed if typed in alike else alike[0])
                break
    return found


def tell_named(change: Change, message: Message, earlier_text: str = "") -> None:
    """For a stored note or prompt. Its author isn't told, nor is anyone whom `earlier_text` named already."""
    if not SIGN.search(message.text):
        return
    rows = change.thread.members.filter(active("user")).values_list(username_at("user"), "user_id")
    members = {str(name): user_id for name, user_id in rows}
    named = names_in(message.text, members) - names_in(earlier_text, members)
    if user_ids := [members[name] for name in sorted(named) if members[name] != message.author_id]:
        people_mentioned.send(Message, change=change, message=message, user_ids=user_ids)


def _readings(text: str, start: int, beginnings: Collection[str]) -> Iterator[str]:
    """What may be a whole name at `start`, longest first: "bob" in "@bob.", but not in "@bob.smith".

    It reads only as far as some name begins alike, since the thread is locked meanwhile.
    """
    reach = start
    while reach < len(text) and text[start : reach + 1].casefold() in beginnings:
        reach += 1
    for end in range(reach, start, -1):
        if not NAME_GOES_ON.match(text, end):
            yield text[start:end]
