from django.http import HttpResponse
from rest_framework.request import Request

from threads.api.endpoints import ThreadEndpoint
from threads.transfer.exports import download


class Export(ThreadEndpoint):
    sends = {"GET": ["text/markdown", "application/json"]}

    def get(self, request: Request, thread_id: str, extension: str) -> HttpResponse:
        return download(self.member.thread_id, extension)
