"""What every route shares: JSON in and out, and the membership check that comes before anything else."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, ClassVar, TypeVar, cast

from asgiref.sync import async_to_sync
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from sessions_core.seats import Asker, asker, working_for
from threads.actions.access import membership, update_access
from threads.api.parsers import JSONRequest
from threads.api.policies import SelfContainedView
from threads.api.postponed import MAY_POSTPONE, Postponed
from threads.api.responses import Error
from threads.models import Member, Role
from threads.runtime.request_seats import leave_seat

T = TypeVar("T")

Serializers = Mapping[str, type[Serializer[Any]]]


class IgnoreAccept(DefaultContentNegotiation):
    """Each route has one format, so a client that asks for events or Markdown still gets errors as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Endpoint(SelfContainedView):
    takes: ClassVar[Serializers] = {}
    """By method: the query of a GET, or else the body."""
    gives: ClassVar[Serializers] = {}
    """By method: a description of the JSON that it answers with."""
    queries: ClassVar[Serializers] = {}
    """By method other than GET: its query."""
    also_gives: ClassVar[Mapping[str, Mapping[int, type[Serializer[Any]]]]] = {}
    """By method and status: where the JSON differs from `gives`."""
    sends: ClassVar[Mapping[str, Sequence[str]]] = {}
    """By method: the media types of an answer that is a file or a stream."""
    fails_with: ClassVar[type[Serializer[Any]]] = Error
    described: ClassVar[bool] = True
    """Whether the OpenAPI document lists it."""
    urgent: ClassVar[bool] = False
    """Whether its writes go ahead of those that wait."""

    content_negotiation_class = IgnoreAccept
    http_method_names = ["get", "head", "post", "patch", "delete"]

    @property
    def user(self) -> AbstractBaseUser:
        return cast(AbstractBaseUser, self.request.user)

    @property
    def verb(self) -> str:
        return "GET" if self.request.method == "HEAD" else str(self.request.method)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "no-store, no-transform"}

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        return JSONRequest(
            request,
            parsers=self.get_parsers(),
            authenticators=self.get_authenticators(),
            negotiator=self.get_content_negotiator(),
            parser_context=self.get_parser_context(request),
        )

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with working_for(asker.get().person):
            return super().dispatch(request, *args, **kwargs)

    def perform_authentication(self, request: Request) -> None:
        asker.set(Asker(request.user.pk, self.urgent))  # Until `dispatch` ends.

    def answer_after(
        self, wait: Callable[[], Awaitable[T]], answer: Callable[[T], Response]
    ) -> HttpResponseBase:
        """For a long wait, which holds no seat and no database connection."""
        outcome = Future[T]()

        async def waiting() -> None:
            try:
                outcome.set_result(await wait())
            except Exception as error:
                outcome.set_exception(error)

        def rendered() -> HttpResponse:
            try:
                response = answer(outcome.result())
            except Exception as error:
                response = self.handle_exception(error)
            return cast(HttpResponse, self.finalize_response(self.request, response).render())

        if MAY_POSTPONE in self.request.META:
            return Postponed(waiting, rendered)
        leave_seat()
        async_to_sync(waiting)()
        return answer(outcome.result())

    def validated(self) -> dict[str, Any]:
        data = self.request.query_params if self.verb == "GET" else self.request.data
        serializer = self.takes[self.verb](data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def validated_query(self) -> dict[str, Any]:
        serializer = self.queries[self.verb](data=self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class ThreadEndpoint(Endpoint):
    """A route below one thread. The actions check again, under the thread's lock."""

    needs: ClassVar[Mapping[str, Role]] = {}
    """By method: the least role, where being a member is not enough."""

    member: Member

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        update_access(kwargs["thread_id"], self.user.pk)
        self.member = membership(kwargs["thread_id"], self.user, self.needs.get(self.verb, Role.VIEWER))
