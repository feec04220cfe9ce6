"""What a tool returns when text is not enough."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sessions_core.parts import AttachmentShape

URL_LENGTH = 8_000
FILE_ID_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Source:
    """A passage that the model can cite. It is from a web page (`url`) or a stored file (`file`, its id)."""

    title: str
    text: str = ""
    _: KW_ONLY
    url: str | None = None
    file: str | None = None
    page: int | None = None

    def __post_init__(self) -> None:
        if not all(
            isinstance(text, str) for text in (self.title, self.text, self.url or "", self.file or "")
        ):
            raise TypeError("A source's title, text, url and file are strings.")
        if bool(self.url) == bool(self.file):
            raise ValueError("A source has either a url or a file.")
        # It becomes a link, and another scheme could run a script.
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("A source's url begins with http:// or https://.")
        if len(self.url or "") > URL_LENGTH or len(self.file or "") > FILE_ID_LENGTH:
            raise ValueError(
                f"A source's url has at most {URL_LENGTH} characters, its file {FILE_ID_LENGTH}."
            )
        if self.page is not None and not (self.file and type(self.page) is int and 0 < self.page < 2**31):
            raise ValueError("A source's page goes with a file, and counts from 1.")


@dataclass(frozen=True, slots=True)
class ToolResult:
    """`files` are pairs of a name and its bytes, and become attachments of the thread."""

    text: str
    files: Sequence[tuple[str, bytes]] = ()
    sources: Sequence[Source] = ()
    _: KW_ONLY
    stored: Sequence[AttachmentShape] = ()
    """Files that are stored already, such as a subagent's. The thread comes to hold them too."""

    def __post_init__(self) -> None:
        # A generator would be used up by the checks below.
        object.__setattr__(self, "files", tuple(self.files))
        object.__setattr__(self, "sources", tuple(self.sources))
        object.__setattr__(self, "stored", tuple(self.stored))
        if not isinstance(self.text, str):
            raise TypeError("A result's text is a string.")
        if not all(map(_is_file, self.files)):
            raise TypeError("Each of a result's files is a pair of a name and bytes.")
        if not all(isinstance(source, Source) for source in self.sources):
            raise TypeError("Each of a result's sources is a Source.")


def _is_file(value: object) -> bool:
    match value:
        case (str(), bytes()):
            return True
    return False
