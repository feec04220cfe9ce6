"""PowerPoint's presentations, shows and templates, with the speaker's notes and the comments."""

from collections.abc import Iterator

from threads.attachments.extraction.extract import Flaws, paged
from threads.attachments.extraction.office.package import Package, attribute, child
from threads.attachments.extraction.office.prose import Prose


def read(package: Package, flaws: Flaws) -> Iterator[str]:
    relations = package.relations(package.main)
    listed = child(package.xml(package.main), "sldIdLst")
    for number, entry in enumerate(() if listed is None else listed, 1):
        lines = "".join(_slide(package, relations[attribute(entry, "id")].target, flaws)).splitlines()
        yield paged("Slide", number, "\n".join(filter(str.strip, lines))) + "\n"


def _slide(package: Package, part: str, flaws: Flaws) -> Iterator[str]:
    slide = package.xml(part)
    if slide.get("show") in ("0", "false"):
        yield "[Hidden]\n"
    yield Prose(package, part, flaws).within(slide)
    for notes in package.related(part, "notesSlide"):
        for shape in package.xml(notes).iter("{*}sp"):
            is_body = attribute(child(shape, "nvSpPr", "nvPr", "ph"), "type", "body") == "body"
            if is_body and (text := Prose(package, notes, flaws).within(shape).strip()):
                yield f"\n[Speaker's notes: {text}]\n"
    for comments in package.related(part, "comments"):
        for comment in package.xml(comments):
            yield f"\n[Comment: {' '.join(each.text or '' for each in comment.iter('{*}text', '{*}t'))}]\n"
