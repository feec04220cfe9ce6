from uuid import uuid4

import pytest

from tests.support.stored import answering, share
from tests.support.viewer import unchanged
from threads.actions.access import SITE, membership
from threads.actions.members import remove_member, set_member
from threads.actions.prompts import cancel, prompt
from threads.actions.threads import delete_thread, rename_thread
from threads.models import Role
from threads.refusals import Forbidden, NotFound

EDITORS = {
    "prompt": lambda thread, user: prompt(thread, user, "Hi"),
    "cancel": cancel,
    "rename": lambda thread, user: rename_thread(thread, user, "Mine"),
}
OWNERS = {
    "delete": delete_thread,
    "set_member": lambda thread, user: set_member(thread, user, "ann", Role.OWNER),
    "remove_member": lambda thread, user: remove_member(thread, user, "owner"),
}
ALL = EDITORS | OWNERS


@pytest.mark.parametrize(
    ("role", "name"), [*((Role.VIEWER, name) for name in ALL), *((Role.EDITOR, name) for name in OWNERS)]
)
def test_too_low_a_role_is_forbidden(thread, owner, ann, role, name):
    share(thread, owner, ann, role)
    answering(thread, owner)
    with unchanged(thread, owner), pytest.raises(Forbidden):
        ALL[name](thread, ann)


@pytest.mark.parametrize("action", [*ALL.values(), membership], ids=[*ALL, "membership"])
def test_foreign_unknown_misspelt_and_deleted_threads_are_not_found(thread, owner, ann, action):
    answering(thread, owner)
    for id, user in [(thread, ann), (uuid4(), owner), ("x", owner), (thread.replace("-", ""), owner)]:
        with unchanged(thread, owner), pytest.raises(NotFound):
            action(id, user)
    delete_thread(thread, SITE)
    with pytest.raises(NotFound):
        action(thread, owner)
