from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.approvals import take_back
from threads.api.endpoints import ThreadEndpoint
from threads.models import Role


class AllowedTool(ThreadEndpoint):
    needs = {"DELETE": Role.EDITOR}

    def delete(self, request: Request, thread_id: str, name: str) -> Response:
        take_back(thread_id, self.user, name)
        return Response(status=204)
