"""A share of an own agent or of a saved prompt, which names a person or a group."""

from typing import Protocol

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import Group

from threads.log.shapes import Shape
from threads.users import name_of


class Share(Protocol):
    @property
    def user(self) -> AbstractBaseUser | None: ...

    @property
    def group(self) -> Group | None: ...

    @property
    def role(self) -> str: ...


def share_shape(share: Share) -> Shape:
    if share.user:
        return {"username": name_of(share.user), "role": share.role}
    return {"group": str(share.group), "role": share.role}
