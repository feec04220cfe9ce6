"""What is new to the caller, and a summary of it for them alone."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads import runtime
from threads.actions.access import membership
from threads.actions.catching_up import missed_by
from threads.api.endpoints import ThreadEndpoint
from threads.api.requests import Text
from threads.runtime.catching_up import CatchUp


class MissedMessages(serializers.Serializer[Any]):
    first = serializers.CharField(allow_null=True, help_text="The first message that is new to you.")
    count = serializers.IntegerField(help_text="How many there are from it on, without your own.")


class CatchUpRequest(serializers.Serializer[Any]):
    since = Text(default=None, allow_null=True, help_text="A message. By default, the first that is new.")


class CatchUpSummary(serializers.Serializer[Any]):
    text = serializers.CharField()
    since = serializers.CharField()
    through = serializers.CharField()
    model = serializers.CharField()


class Missed(ThreadEndpoint):
    gives = {"GET": MissedMessages}

    def get(self, request: Request, thread_id: str) -> Response:
        """Changes nothing: `PATCH marks/` marks the thread as read."""
        missed = missed_by(self.member)
        return Response({"first": str(missed.first) if missed.first else None, "count": missed.count})


class MissedSummary(ThreadEndpoint):
    takes = {"POST": CatchUpRequest}
    gives = {"POST": CatchUpSummary}

    def post(self, request: Request, thread_id: str) -> HttpResponseBase:
        """Summarizes from a message to the end, for the caller alone. 409 if nothing is new."""
        since = self.validated()["since"]
        work = CatchUp.prepare(runtime.current(), self.member, since)

        def answer(text: str) -> Response:
            membership(thread_id, self.user)  # The caller may have been removed meanwhile.
            covered = {"since": str(work.since), "through": str(work.through)}
            return Response({"text": text, **covered, "model": work.model.name})

        return self.answer_after(work.summarize, answer)
