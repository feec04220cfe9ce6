from collections.abc import Callable
from typing import Any

from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from sessions_core.text import storable
from threads.actions.completions import complete
from threads.actions.limits import rate_refusal
from threads.api.compatible import errors, requests, responses
from threads.api.compatible.completion import Completion
from threads.api.endpoints import Endpoint
from threads.live.replies import ReplyFeed
from threads.log.shapes import Shape
from threads.models import Agent
from threads.refusals import NotFound

THREAD_HEADER = "X-Thread-Id"


class CompatibleEndpoint(Endpoint):
    fails_with = responses.OpenAIError

    def get_exception_handler(self) -> Callable[..., Response]:
        return errors.handle

    def agent(self, name: str) -> Agent:
        name = storable(name)
        if (agent := Agent.objects.usable_by(self.user.pk).filter(name=name).first()) is None:
            raise errors.UnknownModel(_("There is no agent “%s” that you may use. Pick another.") % name[:50])
        return agent


class ModelList(CompatibleEndpoint):
    gives = {"GET": responses.ModelList}

    def get(self, request: Request) -> Response:
        """The agents that you may use."""
        return Response({"object": "list", "data": list(map(_model, Agent.objects.usable_by(self.user.pk)))})


class ModelDetail(CompatibleEndpoint):
    gives = {"GET": responses.Model}

    def get(self, request: Request, name: str) -> Response:
        return Response(_model(self.agent(name)))


class ChatCompletions(CompatibleEndpoint):
    takes = {"POST": requests.Chat}
    gives = {"POST": responses.Completion}
    sends = {"POST": ["text/event-stream"]}

    def post(self, request: Request) -> HttpResponseBase:
        """Runs a turn in a new thread, or in the one that the header X-Thread-Id names."""
        fields = self.validated()
        agent = self.agent(fields["model"]).name
        if refusal := rate_refusal(self.user.pk):
            raise refusal
        accepted = complete(self.user, agent, fields["messages"], request.headers.get(THREAD_HEADER) or None)
        # The prompt is stored: a client that sent it again after an error would start a second turn.
        self.headers |= {THREAD_HEADER: str(accepted.message.thread_id), "X-Should-Retry": "false"}
        feed = ReplyFeed(accepted, self.user.pk, str(request.auth))
        completion = Completion(accepted.message, agent, feed)
        if not fields["stream"]:
            return self.answer_after(feed.wait, lambda reply: Response(completion.whole(reply)))
        chunks = completion.chunks(
            bool(fields["stream_options"] and fields["stream_options"]["include_usage"])
        )
        return StreamingHttpResponse(chunks, "text/event-stream", headers={"X-Accel-Buffering": "no"})


class UnknownRoute(CompatibleEndpoint):
    described = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound(_("There is no such route. This server has “models” and “chat/completions”."))


def _model(agent: Agent) -> Shape:
    return {"id": agent.name, "object": "model", "created": 0, "owned_by": "agentsite"}
