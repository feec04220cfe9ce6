from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    VIEWER = "viewer", _("viewer")
    EDITOR = "editor", _("editor")
    OWNER = "owner", _("owner")

    def includes(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)
