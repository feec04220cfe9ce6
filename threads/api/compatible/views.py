from collections.abc import AsyncIterator, Callable
from typing import Any, ClassVar
from urllib.parse import quote

from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from sessions_core.options import Options
from sessions_core.text import storable
from threads.actions.completions import Begun, ClientRequest, complete, complete_in
from threads.actions.limits import rate_refusal
from threads.actions.schemas import check_schema
from threads.api.compatible import errors, requests, responses
from threads.api.compatible.choices import agent_for, model_names
from threads.api.compatible.completion import Completion
from threads.api.endpoints import Endpoint
from threads.live.replies import ReplyFeed
from threads.log.shapes import Shape
from threads.refusals import Invalid, NotFound
from threads.runtime.request_seats import leave_seat

THREAD_HEADER = "X-Thread-Id"
SIDEBAR_HEADER = "X-Sidebar"
IGNORED_HEADER = "X-Ignored-Fields"
IGNORED_CHARACTERS = 1_000


class CompatibleEndpoint(Endpoint):
    fails_with = responses.OpenAIError

    def get_exception_handler(self) -> Callable[..., Response]:
        return errors.handle

    def validated(self) -> dict[str, Any]:
        self.ignored: set[str] = set()
        data = self.request.query_params.dict() if self.verb == "GET" else self.request.data
        serializer = self.takes[self.verb](data=data, context={"ignored": self.ignored})
        serializer.is_valid(raise_exception=True)
        self.tell_of_ignored()
        return dict(serializer.validated_data)

    def tell_of_ignored(self) -> None:
        if names := ", ".join(quote(storable(name), safe="[]") for name in sorted(self.ignored)):
            cut = len(names) > IGNORED_CHARACTERS
            self.headers[IGNORED_HEADER] = f"{names[:IGNORED_CHARACTERS]}..." if cut else names


class AskingEndpoint(CompatibleEndpoint):
    """A route that starts a turn."""

    sends = {"POST": ["text/event-stream"]}
    schema_field: ClassVar[str]

    def client_request(self, fields: dict[str, Any]) -> ClientRequest:
        name, conversation = fields["model"], fields["conversation"]
        agent = agent_for(name, self.user.pk)
        if refusal := rate_refusal(self.user.pk):
            raise refusal
        options = self._for_outside_agent(fields["options"]) if agent.command else fields["options"]
        if "schema" in options:
            leave_seat()
            try:
                check_schema(options["schema"], self.user.pk)
            except Invalid as invalid:
                raise Invalid(invalid.detail, self.schema_field) from None
        options["client"] = "agent" if agent.name == name else "model"
        return ClientRequest(
            name,
            agent.name,
            options,
            conversation.said,
            conversation.source,
            results=conversation.results,
            instructions=fields.get("instructions", ""),
            system=conversation.system,
            echo=fields["echo"] if fields.get("store") else None,
            listed=self.request.headers.get(SIDEBAR_HEADER, "").lower() == "true",
        )

    def note_stored(self, begun: Begun) -> None:
        """A client that sent its request again after an error would start a second turn."""
        self.headers |= {THREAD_HEADER: str(begun.exchange.thread_id), "X-Should-Retry": "false"}

    def _for_outside_agent(self, options: Options) -> Options:
        for name, field in (("tools", "tools"), ("schema", self.schema_field)):
            if name in options:
                raise Invalid(
                    _("That agent is a program of its own, which takes no tools and no schema."), field
                )
        self.ignored |= options.keys()
        self.tell_of_ignored()
        return {}


class ModelList(CompatibleEndpoint):
    gives = {"GET": responses.ModelList}

    def get(self, request: Request) -> Response:
        """The agents that you may use, then the models on offer to you."""
        return Response({"object": "list", "data": list(map(_model, model_names(self.user.pk)))})


class ModelDetail(CompatibleEndpoint):
    gives = {"GET": responses.Model}

    def get(self, request: Request, name: str) -> Response:
        agent_for(storable(name), self.user.pk)
        return Response(_model(name))


class ChatCompletions(AskingEndpoint):
    takes = {"POST": requests.Chat}
    gives = {"POST": responses.Completion}
    schema_field = "response_format"

    def post(self, request: Request) -> HttpResponseBase:
        """Runs a turn in a new thread, or in the one that the header X-Thread-Id names."""
        fields = self.validated()
        asked, thread_id = self.client_request(fields), request.headers.get(THREAD_HEADER)
        begun = complete_in(thread_id, self.user, asked) if thread_id else complete(self.user, asked)
        self.note_stored(begun)
        feed = ReplyFeed(begun.accepted, self.user.pk, str(request.auth))
        completion = Completion(begun.exchange, feed)
        if not fields["stream"]:
            return self.answer_after(feed.wait, lambda reply: Response(completion.whole(reply)))
        return event_stream(completion.chunks(fields.get("stream_options", {}).get("include_usage", False)))


class UnknownRoute(CompatibleEndpoint):
    described = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        detail = _(
            "There is no such route. There are “models”, “chat/completions”, “responses” and “embeddings”."
        )
        raise NotFound(detail)


def event_stream(lines: AsyncIterator[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(lines, "text/event-stream", headers={"X-Accel-Buffering": "no"})


def _model(name: str) -> Shape:
    return {"id": name, "object": "model", "created": 0, "owned_by": "agentsite"}
