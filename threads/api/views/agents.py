from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import id_page
from threads.log.shapes import Shape
from threads.models import Agent
from threads.runtime.catalog import describe_model


class AgentList(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": responses.AgentPage}

    def get(self, request: Request) -> Response:
        return id_page(request, Agent.objects.usable_by(self.user.pk), self.validated(), _shape)


def _shape(agent: Agent) -> Shape:
    model = {"name": agent.acp_name, "small": False} if agent.command else describe_model(agent.model)
    return {
        "name": agent.name,
        "title": agent.title,
        "description": agent.description,
        "model": model["name"],
        "small": model["small"],
    }
