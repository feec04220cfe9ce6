import re

from django.http import StreamingHttpResponse
from rest_framework.request import Request

from threads.api import requests
from threads.api.endpoints import ThreadEndpoint
from threads.live.sse import event_stream


class Events(ThreadEndpoint):
    http_method_names = ["get"]
    takes = {"GET": requests.EventQuery}
    sends = {"GET": ["text/event-stream"]}

    def get(self, request: Request, thread_id: str) -> StreamingHttpResponse:
        # A browser reconnects to the same URL, so the header is the newer of the two.
        cursor = request.headers.get("Last-Event-ID") or request.query_params.get("after", "")
        after = int(cursor) if re.fullmatch(r"[0-9]{1,18}", cursor) else None
        # A malformed cursor only brings a snapshot, so the rest is checked without it.
        query = requests.EventQuery(data={"lean": request.query_params.get("lean", False)})
        query.is_valid(raise_exception=True)
        return event_stream(thread_id, self.user.pk, str(request.auth), after, query.validated_data["lean"])
