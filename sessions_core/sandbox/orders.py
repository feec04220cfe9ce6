"""What the server and the warden tell each other: a line of JSON, then the bytes of each file it lists."""

from typing import Literal, NamedTuple, TypedDict

MEGABYTE = 2**20
FOLDER_PREFIX = "agentsite-code-"

Limit = Literal["seconds", "threads", "disk", "entries", "output"]
Omission = Literal["too_large", "too_many", "too_much", "failed"]


class Limits(NamedTuple):
    seconds: float = 60
    memory_bytes: int = 2048 * MEGABYTE
    threads: int = 64
    disk_bytes: int = 512 * MEGABYTE
    """All that the code writes, even what it deletes again."""
    entries: int = 2000
    """The files and folders that it adds."""
    output_bytes: int = 8 * MEGABYTE
    files: int = 10
    """This and the next two limit what comes back."""
    file_bytes: int = 50 * MEGABYTE
    result_bytes: int = 100 * MEGABYTE


class Order(TypedDict):
    code: str
    limits: Limits
    libraries: list[str]
    hidden: list[str]
    temporary: str
    """Where the run's folder is made."""
    font_lists: dict[str, str]
    files: list[tuple[str, int]]


class Report(TypedDict):
    fault: str
    """Why the walls could not be put up. The code has then not run."""
    status: int
    exceeded: Limit | None
    output: str
    deleted: list[str]
    omitted: list[tuple[str, Omission]]
    files: list[tuple[str, int]]
