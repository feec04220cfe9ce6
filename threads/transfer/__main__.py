"""The child process of `jobs.start_import`."""

import sys
from uuid import UUID

import django
from django.utils import translation


def main(import_id: str, language: str) -> None:
    django.setup()
    from threads.transfer.child import run_import

    with translation.override(language):
        run_import(UUID(import_id), sys.stdin.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
