"""The routes of the Responses API."""

import re

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions import completions
from threads.actions.access import membership, update_access
from threads.actions.prompts import Accepted
from threads.api.compatible import errors, response_requests, responses
from threads.api.compatible.response_stream import PREFIX, ResponseWriter
from threads.api.compatible.views import THREAD_HEADER, AskingEndpoint, CompatibleEndpoint, event_stream
from threads.live.replies import ReplyFeed
from threads.log.replies import Reply, read_reply
from threads.models import Exchange, Message
from threads.refusals import Invalid, NotFound
from threads.signals import answer_fetched

RESPONSE_ID = re.compile(PREFIX + "([0-9a-f]{32})")


class ResponseEndpoint(CompatibleEndpoint):
    def stored(self, response_id: str) -> Exchange:
        """A response is its sender's alone, for as long as they may read its thread."""
        missing = _("There is no such response. Only those with “store” are kept.")
        if not (named := RESPONSE_ID.fullmatch(response_id)):
            raise NotFound(missing)
        found = Exchange.objects.filter(
            id=named[1], user=self.user.pk, echo__isnull=False, thread__deleted_at=None
        )
        if (exchange := found.select_related("thread", "message").first()) is None:
            raise NotFound(missing)
        update_access(exchange.thread_id, self.user.pk)
        membership(exchange.thread_id, self.user)
        self.headers[THREAD_HEADER] = str(exchange.thread_id)
        return exchange

    def as_it_stands(self, exchange: Exchange) -> Response:
        reply = read_reply(exchange.message_id)
        if reply.reason and reply.answer:
            about = {"user_id": self.user.pk, "thread_id": exchange.thread_id}
            answer_fetched.send(Message, message_ids=[reply.answer["id"]], **about)
        return Response(ResponseWriter(exchange, exchange.echo or {}).whole(reply))


class ResponseList(ResponseEndpoint, AskingEndpoint):
    takes = {"POST": response_requests.NewResponse}
    gives = {"POST": responses.ModelResponse}
    schema_field = "text"

    def post(self, request: Request) -> HttpResponseBase:
        """Runs a turn in a new thread, or after the response that `previous_response_id` names."""
        if THREAD_HEADER in request.headers:
            raise Invalid(_("Responses go on from “previous_response_id”, and not from a thread’s id."))
        fields = self.validated()
        asked = self.client_request(fields)
        if "previous_response_id" in fields:
            begun = completions.follow(self.stored(fields["previous_response_id"]), self.user, asked)
        else:
            begun = completions.complete(self.user, asked)
        self.note_stored(begun)
        writer = ResponseWriter(begun.exchange, fields["echo"])
        if fields["background"] and not fields["stream"]:
            return Response(writer.whole(Reply(0, None)))
        feed = ReplyFeed(begun.accepted, self.user.pk, str(request.auth), patient=fields["background"])
        if fields["stream"]:
            return event_stream(writer.events(feed))

        def answer(reply: Reply) -> Response:
            errors.require_answer(reply, begun.exchange.thread_id)
            return Response(writer.whole(reply))

        return self.answer_after(feed.wait, answer)


class ResponseDetail(ResponseEndpoint):
    takes = {"GET": response_requests.ResponseQuery}
    gives = {"GET": responses.ModelResponse, "DELETE": responses.DeletedResponse}
    sends = {"GET": ["text/event-stream"]}

    def get(self, request: Request, response_id: str) -> HttpResponseBase:
        """The response as it stands; with `stream`, its events until it is over."""
        exchange, query = self.stored(response_id), self.validated()
        if not query["stream"]:
            return self.as_it_stands(exchange)
        accepted = Accepted(exchange.message, exchange.thread.seq)
        feed = ReplyFeed(accepted, self.user.pk, str(request.auth), patient=True)
        return event_stream(
            ResponseWriter(exchange, exchange.echo or {}).events(feed, query["starting_after"])
        )

    def delete(self, request: Request, response_id: str) -> Response:
        """Stops and forgets it. An archived thread goes to the trash with the last of its responses."""
        completions.forget(self.stored(response_id), self.user)
        return Response({"id": response_id, "object": "response.deleted", "deleted": True})


class ResponseCancel(ResponseEndpoint):
    gives = {"POST": responses.ModelResponse}
    urgent = True

    def post(self, request: Request, response_id: str) -> Response:
        """Stops it, unless it is over."""
        completions.stop(exchange := self.stored(response_id), self.user)
        return self.as_it_stands(exchange)
