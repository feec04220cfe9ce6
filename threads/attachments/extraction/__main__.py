"""Reads a file from standard input, and writes its extract or the picture of one page."""

import json
import sys

from threads.attachments.extraction.confined import packed, read_confined, restrict
from threads.attachments.extraction.extract import Limits


def main(limits: str, page: str = "") -> None:
    data, allowed = sys.stdin.buffer.read(), Limits(**json.loads(limits))
    if page:
        from threads.attachments.extraction.pdf import picture_of_page

        restrict(allowed)
        sys.stdout.buffer.write(picture_of_page(data, int(page)))
    else:
        sys.stdout.buffer.write(packed(read_confined(data, allowed)))


if __name__ == "__main__":
    main(*sys.argv[1:])
