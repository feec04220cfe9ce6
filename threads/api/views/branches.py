"""The tree of a thread: stepping between versions, regenerating an answer, and forking."""

from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.branches import regenerate, switch_branch
from threads.actions.forks import fork_thread
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.log.shapes import thread_shape
from threads.models import Role


class Branch(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"POST": requests.Branch}
    gives = {"POST": responses.Switched}

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        shown = switch_branch(thread_id, self.user, fields["message"], fields["version"])
        return Response({"seq": shown.thread.seq, "message": str(shown.id), "position": shown.position})


class Regenerate(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"POST": requests.Regenerate}
    gives = {"POST": responses.Started}

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        turn = regenerate(thread_id, self.user, fields["message"], fields["agent"])
        return Response({"turn": str(turn.id)}, 202)


class Fork(ThreadEndpoint):
    takes = {"POST": requests.Fork}
    gives = {"POST": responses.Thread}

    def post(self, request: Request, thread_id: str) -> Response:
        return Response(thread_shape(fork_thread(thread_id, self.user, self.validated()["through"])), 201)
