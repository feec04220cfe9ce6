"""`/metrics`: the sum over all workers behind one port, whichever of them is asked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from prometheus_client import CollectorRegistry, multiprocess
from prometheus_client.exposition import choose_encoder
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request

from agentsite.scratch import scratch_folder
from threads.api.policies import SelfContainedView
from threads.runtime.metrics import REGISTRY

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


class Metrics(SelfContainedView):
    permission_classes = [IsAdminUser]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`Accept` chooses among Prometheus's formats, of which the API's renderers know none."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> HttpResponse:
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        registry = _of_all_workers(folder) if (folder := os.environ.get(SHARED_FOLDER)) else REGISTRY
        return HttpResponse(encode(registry), content_type, headers={"Cache-Control": "no-store"})


@contextmanager
def shared_between_workers() -> Iterator[None]:
    """Processes that are started inside keep their numbers in one folder."""
    with scratch_folder("agentsite-metrics-") as folder:
        os.environ[SHARED_FOLDER] = str(folder)
        try:
            yield
        finally:
            del os.environ[SHARED_FOLDER]


def _of_all_workers(folder: str) -> CollectorRegistry:
    """A dead worker's gauges go. Its counters stay, so that no total ever falls."""
    for path in Path(folder).glob("gauge_live*.db"):
        pid = int(path.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)
        except (ProcessLookupError, PermissionError):
            with suppress(FileNotFoundError):
                path.unlink()
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
    return registry
