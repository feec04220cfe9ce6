"""Turns a claimed document into blocks, from when on its words are found."""

from dataclasses import replace
from functools import partial
from io import BytesIO

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.attachments.extraction.extract import Extract, Limits
from threads.attachments.notes import note_on
from threads.knowledge import archives
from threads.knowledge.actions import namesakes, remove_blocks
from threads.knowledge.indexing.forking import read_forked
from threads.knowledge.indexing.queue import holding_claim, release, renew
from threads.knowledge.indexing.unpacking import unpack
from threads.knowledge.limits import MOST_CHARACTERS, require_room
from threads.knowledge.models import BLOCK_PASSAGES, Document, Stage
from threads.knowledge.passages import Passage, split
from threads.knowledge.terms import postings_of
from threads.refusals import Refusal

QUICK = Limits(MOST_CHARACTERS, ocr_seconds=3)
"""Enough for a cover. A longer scan is left to a child of its own."""
WITH_OCR = replace(QUICK, ocr_seconds=600)


def read(document: Document) -> None:
    try:
        if attachment := document.attachment:
            if (text := attachment.extracted()) is None:
                raise FileNotFoundError
            _store(document, Extract("text", attachment.media_type, content=text))
        elif document.media_type == archives.ZIP:
            unpack(document)
        else:
            _read_file(document)
    except FileNotFoundError:
        release(document, stage=Stage.FAILED, note=_("This file is missing from the server’s storage."))
    except Refusal as refusal:
        release(document, stage=Stage.FAILED, note=refusal.detail)


def _read_file(document: Document) -> None:
    with document.file.open() as file:
        data = file.read()
    if archives.open_archive(BytesIO(data)):
        release(document, stage=Stage.FAILED, note=_("It is a zip in a zip. Add it by itself."))
        return
    limits = WITH_OCR if document.stage == Stage.SCANNED else QUICK
    extract = read_forked(data, limits, partial(renew, document))
    if limits is QUICK and "ocr_unfinished" in extract.flaws:
        release(document, stage=Stage.SCANNED)
    elif extract.kind == "unusable":
        release(document, stage=Stage.FAILED, note=note_on(extract.flaws), media_type=extract.media_type)
    else:
        _store(document, extract)


def _store(document: Document, extract: Extract) -> None:
    passages = list(split(extract.content.decode(), extract.media_type, document.name))
    earlier = Document.objects.none()
    if document.project_id:
        older = namesakes(document).filter(id__lt=document.id).values("id")
        earlier = Document.objects.filter(
            Q(id__in=older) | Q(id=document.replaces), project=document.project_id
        )
        without = [document.id, *earlier.values_list("id", flat=True)]
        require_room(document.project_id, passages=len(passages), without=without)
    while remove_blocks(document):  # An earlier attempt's.
        renew(document)
    runs = [passages[at : at + BLOCK_PASSAGES] for at in range(0, len(passages), BLOCK_PASSAGES)]
    for number, run in enumerate(runs):
        terms = postings_of([searchable(document, passage) for passage in run])
        with holding_claim(document):
            document.blocks.create(number=number, last_page=run[-1].page, passages=run, terms=terms)
    done = {"stage": Stage.READ, "busy_until": timezone.now(), "embedded_with": "", "embedding_fault": ""}
    found = {"media_type": extract.media_type, "note": note_on(extract.flaws), "passages": len(passages)}
    with holding_claim(document, **done, **found):
        earlier.update(project=None, claim=None)


def searchable(document: Document, passage: Passage) -> str:
    return f"{document.name.rpartition('.')[0] or document.name}\n{passage.shown}"
