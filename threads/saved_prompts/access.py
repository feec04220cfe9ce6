"""Who may use, edit and share a saved prompt."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils.translation import gettext as _

from threads.log.transactions import writing
from threads.models import Role
from threads.models.ids import parse_id
from threads.refusals import Forbidden, NotFound
from threads.saved_prompts.models import PromptShare, SavedPrompt
from threads.users import UserId


def prompts_of(user_id: UserId) -> QuerySet[SavedPrompt]:
    """Those that they may use, each with what `role_in` reads."""
    shares = PromptShare.objects.held_by(user_id)
    role = Case(
        When(owner=user_id, then=Value(Role.OWNER.value)),
        When(Exists(shares.filter(prompt=OuterRef("id"), role=Role.EDITOR)), then=Value(Role.EDITOR.value)),
        default=Value(Role.VIEWER.value),
    )
    usable = SavedPrompt.objects.filter(Q(owner=user_id) | Q(id__in=shares.values("prompt")))
    return usable.annotate(role=role).select_related("owner")


def role_in(prompt: SavedPrompt) -> Role:
    return Role(vars(prompt)["role"])


def find_prompt(prompt_id: str, user_id: UserId, role: Role = Role.VIEWER) -> SavedPrompt:
    missing = _("There is no such saved prompt.")
    if (prompt := prompts_of(user_id).filter(id=parse_id(prompt_id, missing)).first()) is None:
        raise NotFound(missing)
    if not role_in(prompt).includes(role):
        raise Forbidden(
            _("Only the owner of this saved prompt may do that.")
            if role == Role.OWNER
            else _("You may use this saved prompt, but not edit it.")
        )
    return prompt


@contextmanager
def changing_prompt(prompt_id: str, user_id: UserId, role: Role) -> Iterator[SavedPrompt]:
    """The check follows the lock, so a removal cannot slip between."""
    with writing():
        row = SavedPrompt.objects.filter(id=parse_id(prompt_id, _("There is no such saved prompt.")))
        row.select_for_update().exists()
        yield find_prompt(prompt_id, user_id, role)
