import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError
from django.utils.translation import gettext as _

from threads.actions.texts import clean_text
from threads.log.transactions import writing
from threads.models import Role
from threads.refusals import Conflict, Invalid
from threads.saved_prompts.access import changing_prompt
from threads.saved_prompts.models import NAME_LENGTH, SavedPrompt
from threads.users import UserId

TEXT_LENGTH = 10_000
MAX_PROMPTS = 200
MAX_BLANKS = 20


def create_prompt(user_id: UserId, name: str, text: str) -> SavedPrompt:
    prompt = SavedPrompt(owner_id=user_id, name=clean_name(name), text=_clean_text(text))
    with _naming(prompt):
        if SavedPrompt.objects.filter(owner=user_id).count() >= MAX_PROMPTS:
            raise Conflict(_("You can save at most %d prompts. Delete one first.") % MAX_PROMPTS)
        prompt.save(force_insert=True)
    return prompt


def update_prompt(
    prompt_id: str,
    user_id: UserId,
    name: str | None = None,
    text: str | None = None,
    replaces: str | None = None,
) -> None:
    """With `replaces`, only if that is still the stored text."""
    with changing_prompt(prompt_id, user_id, Role.EDITOR) as prompt:
        if replaces is not None and prompt.text not in (replaces, text):
            raise Conflict(_("This prompt was changed since you opened it."))
        prompt.name = prompt.name if name is None else clean_name(name)
        prompt.text = prompt.text if text is None else _clean_text(text)
        with _naming(prompt):
            prompt.save(update_fields=["name", "text"])


def delete_prompt(prompt_id: str, user_id: UserId) -> None:
    with changing_prompt(prompt_id, user_id, Role.OWNER) as prompt:
        prompt.delete()


def clean_name(typed: str) -> str:
    """In lower case, and without a slash before it."""
    name = clean_text(typed.strip().removeprefix("/").lower(), "name", NAME_LENGTH)
    if re.search(r"[\s/]", name) or not name.isprintable():
        raise Invalid(_("The name must be one word without a slash, such as weekly-report."), "name")
    return name


def _clean_text(text: str) -> str:
    text = clean_text(text, "text", TEXT_LENGTH, label=_("A saved prompt"))
    if len(SavedPrompt(text=text).blanks) > MAX_BLANKS:
        raise Invalid(_("A saved prompt has at most %d different blanks.") % MAX_BLANKS, "text")
    return text


@contextmanager
def _naming(prompt: SavedPrompt) -> Iterator[None]:
    try:
        with writing():
            yield
    except IntegrityError:
        raise Invalid(_("There is a saved prompt %s already.") % prompt, "name") from None
