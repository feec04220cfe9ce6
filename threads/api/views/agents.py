from operator import attrgetter

from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import after_id, cursor_page, rows_after
from threads.log.shapes import Shape
from threads.models import Agent
from threads.models.prepared import Prepared
from threads.runtime.catalog import describe_model

_usable = Prepared(lambda user_id, after, limit: rows_after(Agent.objects.usable_by(user_id), after, limit))


class AgentList(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": responses.AgentPage}

    def get(self, request: Request) -> Response:
        query = self.validated()
        agents = _usable(self.user.pk, after_id(query), limit=query["limit"])
        return cursor_page(request, agents, query["limit"], _shape, attrgetter("pk"))


def _shape(agent: Agent) -> Shape:
    model = {"name": agent.acp_name, "small": False} if agent.command else describe_model(agent.model)
    return {
        "name": agent.name,
        "title": agent.title,
        "description": agent.description,
        "model": model["name"],
        "small": model["small"],
    }
