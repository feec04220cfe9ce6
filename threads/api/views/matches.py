from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.searching import matches_page


class Matches(ThreadEndpoint):
    takes = {"GET": requests.MatchQuery}
    gives = {"GET": responses.MatchPage}

    def get(self, request: Request, thread_id: str) -> Response:
        """Every message of this thread that matches, on any branch, the latest first."""
        return matches_page(request, self.member.thread, **self.validated())
