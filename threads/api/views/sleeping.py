from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.sleeping import wake
from threads.api.endpoints import ThreadEndpoint
from threads.models import Role


class Wake(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}

    def post(self, request: Request, thread_id: str) -> Response:
        """Ends the agent's sleep now. A thread that doesn't sleep answers 409."""
        wake(thread_id, self.user)
        return Response({})
