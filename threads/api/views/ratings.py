from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.ratings import rate
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.log.shapes import ratings_shape


class Ratings(ThreadEndpoint):
    takes = {"POST": requests.Rating}
    gives = {"GET": responses.Ratings, "POST": responses.Ratings}

    def get(self, request: Request, thread_id: str) -> Response:
        return Response({"ratings": ratings_shape(self.member)})

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        rate(thread_id, self.user, fields["message"], fields["thumb"])
        return self.get(request, thread_id)
