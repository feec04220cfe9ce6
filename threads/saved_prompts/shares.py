"""The people and the groups that a saved prompt is shared with."""

from itertools import count
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions.groups import named_group
from threads.actions.heirs import heir_by_share
from threads.actions.roles import named_user
from threads.log.transactions import writing
from threads.models import Role
from threads.refusals import Conflict, NotFound
from threads.saved_prompts.access import changing_prompt, role_in
from threads.saved_prompts.models import NAME_LENGTH, PromptShare, SavedPrompt
from threads.users import UserId, find_user


def share_prompt(
    prompt_id: str, user: AbstractBaseUser, role: Role, username: str | None = None, group: str = ""
) -> PromptShare:
    with changing_prompt(prompt_id, user.pk, Role.OWNER) as prompt:
        if username is None:
            return prompt.shares.update_or_create(group=named_group(group, user), defaults={"role": role})[0]
        if (person := named_user(username)).pk == prompt.owner_id:
            raise Conflict(_("You own this saved prompt already."))
        return prompt.shares.update_or_create(user_id=person.pk, defaults={"role": role})[0]


def unshare_prompt(
    prompt_id: str, user: AbstractBaseUser, username: str | None = None, group: str = ""
) -> None:
    """The owner removes anyone; anyone else may leave."""
    person = None if username is None else find_user(username)
    leaving = person is not None and person.pk == user.pk
    with changing_prompt(prompt_id, user.pk, Role.VIEWER if leaving else Role.OWNER) as prompt:
        if leaving and role_in(prompt) == Role.OWNER:
            raise Conflict(_("The owner can’t leave a saved prompt, only delete it."))
        shares = prompt.shares.filter(user=person.pk) if person else prompt.shares.filter(group__name=group)
        if not shares.delete()[0]:
            raise NotFound(_("This saved prompt is not shared with them directly."))


def hand_over_prompts(user: AbstractBaseUser, **signal: Any) -> None:
    """A shared prompt passes to somebody who has it. The others go with the account."""
    owned = SavedPrompt.objects.filter(owner=user.pk)
    for prompt_id in set(owned.filter(shares__isnull=False).values_list("id", flat=True)):
        with writing():
            prompt = owned.select_for_update().filter(id=prompt_id).first()
            if prompt and (heir := heir_by_share(prompt.shares.all(), user)) is not None:
                prompt.owner_id, prompt.name = heir, _free_name(heir, prompt.name)
                prompt.save(update_fields=["owner", "name"])
                prompt.shares.filter(user=heir).delete()
    with writing():
        owned.delete()


def _free_name(owner_id: UserId, name: str) -> str:
    taken = set(SavedPrompt.objects.filter(owner=owner_id).values_list("name", flat=True))
    numbered = (f"{name[: NAME_LENGTH - 5]}-{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)
