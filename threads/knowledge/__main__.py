"""The child processes that index and search."""

import sys

import django
from django.utils.module_loading import import_string

ROLES = {
    "read": "indexing.worker.read_waiting",
    "scan": "indexing.worker.scan_waiting",
    "embed": "indexing.worker.embed_waiting",
    "search": "search.service.serve",
}

if __name__ == "__main__":
    django.setup()
    import_string(f"threads.knowledge.{ROLES[sys.argv[1]]}")()
