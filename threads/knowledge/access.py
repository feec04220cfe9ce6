"""Which files a thread may draw on, and which a person may open."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.attachments.actions import readable
from threads.attachments.models import Attachment
from threads.knowledge.models import BLOCK_PASSAGES, Document
from threads.knowledge.passages import Passage, split
from threads.models import Agent, Member, Thread
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.projects.models import ProjectMember

File = Document | Attachment
Whose = Literal["thread", "agent"]

_attached = Prepared(
    lambda thread: Attachment.objects.filter(threads=thread, kind=Attachment.Kind.TEXT).values_list(
        "id", flat=True
    )
)
_any_file = Prepared(lambda project: Document.objects.listed().filter(project=project).values_list("id")[:1])
_outsiders = Prepared(
    lambda thread, project: (
        Member.objects.filter(thread=thread)
        .exclude(user__in=ProjectMember.objects.filter(project=project).values("user"))
        .values_list("id")[:1]
    )
)


@dataclass(frozen=True, slots=True)
class Reach:
    attachments: list[UUID]
    projects: tuple[UUID, ...] = ()
    """The thread's and its agent's, if they have files and every member of the thread may read them."""
    barred: tuple[Whose, ...] = ()
    """Whose project has files that somebody in the thread may not read."""


def reach_of(thread: Thread, agent: Agent | None) -> Reach:
    wanted: dict[UUID | None, Whose] = {
        agent.project_id if agent else None: "agent",
        thread.project_id: "thread",
    }
    filled = {project: whose for project, whose in wanted.items() if project and _any_file(project)}
    projects = tuple(project for project in filled if not _outsiders(thread.id, project))
    barred = tuple(whose for project, whose in filled.items() if project not in projects)
    return Reach(_attached(thread.id), projects, barred)


def readable_file(file_id: str, user: AbstractBaseUser) -> File:
    """What a source names: a project's file, or else an attachment."""
    theirs = Document.objects.listed().filter(project__members__user=user.pk)
    return theirs.filter(id=parse_id(file_id)).first() or readable(file_id, user)


def numbered_passages(file: File, start: int = 0, page: int | None = None) -> Iterator[tuple[int, Passage]]:
    """From that number and that page on."""
    if isinstance(file, Attachment):
        text = file.extracted() if file.kind == Attachment.Kind.TEXT else None
        found: Iterator[tuple[int, Passage]] = enumerate(
            split((text or b"").decode(), file.media_type, file.name)
        )
    else:
        blocks = file.blocks.filter(number__gte=start // BLOCK_PASSAGES).order_by("number")
        rows = (blocks.filter(last_page__gte=page) if page else blocks).values_list("number", "passages")
        found = (
            (number, Passage(*passage))
            for block, passages in rows.iterator(8)
            for number, passage in enumerate(passages, block * BLOCK_PASSAGES)
        )
    return ((number, each) for number, each in found if number >= start and (each.page or 0) >= (page or 0))
