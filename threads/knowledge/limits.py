"""How much a project may hold."""

from uuid import UUID

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from threads.knowledge.models import Document
from threads.refusals import TooLarge

MOST_FILES = 5_000
MOST_MEGABYTES = 2_048
MOST_PASSAGES = 200_000
MOST_CHARACTERS = 10_000_000
"""Of one file."""


def require_room(
    project_id: UUID, *, files: int = 0, size: int = 0, passages: int = 0, without: list[UUID]
) -> None:
    """`without` are the files that these will replace."""
    others = Document.objects.filter(project=project_id).exclude(id__in=without)
    held = others.aggregate(
        files=Count("*"), size=Sum("size", default=0), passages=Sum("passages", default=0)
    )
    advice = _("Delete some files, or use another project.")
    for needed, most, limit in (
        (held["files"] + files, MOST_FILES, _("A project holds at most %s files.")),
        ((held["size"] + size) / 2**20, MOST_MEGABYTES, _("A project holds at most %s MB of files.")),
        (held["passages"] + passages, MOST_PASSAGES, _("A project holds at most %s passages of text.")),
    ):
        if needed > most:
            raise TooLarge(f"{limit % f'{most:,}'} {advice}")
