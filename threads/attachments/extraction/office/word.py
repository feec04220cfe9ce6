"""Word's documents and templates, with or without macros."""

from collections.abc import Iterator

from threads.attachments.extraction.extract import Flaws
from threads.attachments.extraction.office.numbering import Numbering
from threads.attachments.extraction.office.package import Package, attribute, child
from threads.attachments.extraction.office.prose import Prose


def read(package: Package, flaws: Flaws) -> Iterator[str]:
    notes = dict(_notes(package, flaws))
    prose = Prose(package, package.main, flaws, Numbering(package).label, lambda *key: notes.get(key, ""))
    if (body := child(package.xml(package.main), "body")) is None:
        raise ValueError("The document has no body.")
    yield from map(prose.text, body)
    margins = package.related(package.main, "header", "footer")
    yield from dict.fromkeys(Prose(package, part, flaws).within(package.xml(part)) for part in margins)


def _notes(package: Package, flaws: Flaws) -> Iterator[tuple[tuple[str, ...], str]]:
    for kind in ("footnote", "endnote", "comment"):
        for part in package.related(package.main, f"{kind}s"):
            prose = Prose(package, part, flaws)
            for note in package.xml(part):
                by = f" by {author}" if (author := attribute(note, "author")) else ""
                text = " ".join(prose.within(note).split())
                yield (kind, attribute(note, "id")), f" [{kind.capitalize()}{by}: {text}]"
