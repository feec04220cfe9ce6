from collections.abc import Mapping
from operator import attrgetter
from typing import Any, ClassVar

from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.shares import share_shape
from threads.api import requests
from threads.api.endpoints import Endpoint
from threads.api.member_requests import NewShare, PersonOrGroup, Share
from threads.api.paging import after_id, cursor_page, id_page, page, rows_after
from threads.models import Agent, Role
from threads.models.prepared import Prepared
from threads.own_agents import actions, members, serializers
from threads.own_agents.access import own_agent, visible_agent
from threads.own_agents.choices import tools_of
from threads.own_agents.shapes import listed_shapes, whole_shape

_usable = Prepared(lambda user_id, after, limit: rows_after(Agent.objects.usable_by(user_id), after, limit))


class AgentEndpoint(Endpoint):
    """A route below one agent. The actions check again, under the agent's lock."""

    needs: ClassVar[Mapping[str, Role]] = {}
    """By method: the least role in an own agent. Other methods serve the staff's agents too."""

    agent: Agent

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        name, role = kwargs["name"], self.needs.get(self.verb)
        self.agent = own_agent(name, self.user, role) if role else visible_agent(name, self.user)


class AgentList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": serializers.NewAgent}
    gives = {"GET": serializers.ListedAgentPage, "POST": serializers.WholeAgent}

    def get(self, request: Request) -> Response:
        """The staff's agents that you may use, your own, and those that are shared with you."""
        query = self.validated()
        agents = _usable(self.user.pk, after_id(query), limit=query["limit"])
        shapes = listed_shapes(agents, self.user)
        return cursor_page(request, agents, query["limit"], lambda agent: shapes[agent.id], attrgetter("pk"))

    def post(self, request: Request) -> Response:
        """Makes an agent of your own, which is private until you share it."""
        return Response(whole_shape(actions.create_agent(self.user, **self.validated()), self.user), 201)


class AgentDetail(AgentEndpoint):
    needs = {"PATCH": Role.EDITOR, "DELETE": Role.OWNER}
    takes = {"PATCH": serializers.AgentChange}
    gives = {"GET": serializers.WholeAgent, "PATCH": serializers.WholeAgent}

    def get(self, request: Request, name: str) -> Response:
        return Response(whole_shape(self.agent, self.user))

    def patch(self, request: Request, name: str) -> Response:
        fields = self.validated()
        version = fields.pop("instructions_version", None)
        return Response(whole_shape(actions.update_agent(name, self.user, version, **fields), self.user))

    def delete(self, request: Request, name: str) -> Response:
        actions.delete_agent(name, self.user)
        return Response(status=204)


class AgentTools(AgentEndpoint):
    gives = {"GET": serializers.AgentToolPage}

    def get(self, request: Request, name: str) -> Response:
        """The tools that it has for you, all on one page. An agent based on it may have any of them."""
        base = actions.base_for(self.agent.based_on or name, self.user)
        shapes = (
            {"name": tool.spec.name, "description": tool.spec.description, "policy": tool.policy}
            for tool in tools_of(base, self.user)
            if self.agent.may_use(tool.spec.name)
        )
        return page(request, shapes, "cursor", None)


class AgentMemberList(AgentEndpoint):
    needs = {"GET": Role.VIEWER, "POST": Role.OWNER, "DELETE": Role.VIEWER}
    takes = {"GET": requests.ListQuery, "POST": NewShare}
    gives = {"GET": serializers.AgentMemberPage, "POST": Share}
    queries = {"DELETE": PersonOrGroup}

    def get(self, request: Request, name: str) -> Response:
        rows = self.agent.members.select_related("user", "group")
        return id_page(request, rows, self.validated(), share_shape)

    def post(self, request: Request, name: str) -> Response:
        fields = self.validated()
        share = members.set_agent_group if "group" in fields else members.set_agent_member
        return Response(share_shape(share(name, self.user, **fields)), 201)

    def delete(self, request: Request, name: str) -> Response:
        """For a group, and for the usernames that no path can carry."""
        query = self.validated_query()
        remove = members.remove_agent_group if "group" in query else members.remove_agent_member
        remove(name, self.user, **query)
        return Response(status=204)


class AgentMemberDetail(AgentEndpoint):
    needs = {"DELETE": Role.VIEWER}

    def delete(self, request: Request, name: str, username: str) -> Response:
        members.remove_agent_member(name, self.user, username)
        return Response(status=204)
