"""The tree of a thread: stepping between versions, regenerating an answer, and forking."""

from contextlib import AbstractContextManager, nullcontext

from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.branches import regenerate, switch_branch
from threads.actions.forks import fork_thread
from threads.actions.prompts import IfBusy
from threads.actions.versions import look_at, while_idle
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.paging import page
from threads.log.shapes import thread_shape
from threads.models import Role


class BranchingEndpoint(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}

    def minding(self, if_busy: IfBusy | None) -> AbstractContextManager[None]:
        return while_idle(self.member.thread_id, self.user) if if_busy == IfBusy.REJECT else nullcontext()


class Branch(BranchingEndpoint):
    takes = {"GET": requests.BranchQuery, "POST": requests.Branch}
    gives = {"GET": responses.BranchPage, "POST": responses.Switched}

    def get(self, request: Request, thread_id: str) -> Response:
        """Reads the branch through a message, or through another version of it, and changes nothing."""
        query = dict(self.validated())
        lean = query.pop("lean")
        look = look_at(self.member.thread, **query)
        response = page(request, look.page.shapes(lean), "before", look.page.earlier)
        leaf = str(look.leaf) if look.leaf else None
        response.data |= {"message": str(look.message), "position": look.position, "leaf": leaf}
        return response

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        with self.minding(fields["if_busy"]):
            shown = switch_branch(thread_id, self.user, fields["message"], fields["version"])
        return Response({"seq": shown.thread.seq, "message": str(shown.id), "position": shown.position})


class Regenerate(BranchingEndpoint):
    takes = {"POST": requests.Regenerate}
    gives = {"POST": responses.Started}

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        with self.minding(fields["if_busy"]):
            turn = regenerate(thread_id, self.user, fields["message"], fields["agent"], fields["model"])
        return Response({"turn": str(turn.id)}, 202)


class Fork(ThreadEndpoint):
    takes = {"POST": requests.Fork}
    gives = {"POST": responses.Thread}

    def post(self, request: Request, thread_id: str) -> Response:
        return Response(thread_shape(fork_thread(thread_id, self.user, **self.validated())), 201)
