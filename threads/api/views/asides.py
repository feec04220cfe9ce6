from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.asides import origin_for, post_back
from threads.api import responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.requests import Text
from threads.log.shapes import message_shape, thread_shape


class OriginThread(serializers.Serializer[Any]):
    thread = responses.Thread(allow_null=True, help_text="Null if there is none that you may read.")


class PostBackRequest(serializers.Serializer[Any]):
    message = Text(help_text="An answer in this fork.")
    text = Text(default=None, allow_null=True, help_text="Posted in place of the answer's own words.")
    client_id = Text(default=None, allow_null=True, allow_blank=True)


class Origin(ThreadEndpoint):
    gives = {"GET": OriginThread}

    def get(self, request: Request, thread_id: str) -> Response:
        """The thread that this one was forked from, as the caller sees it."""
        member = origin_for(self.member.thread, self.user)
        return Response({"thread": thread_shape(member) if member else None})


class PostBack(ThreadEndpoint):
    takes = {"POST": PostBackRequest}
    gives = {"POST": responses.Message}

    def post(self, request: Request, thread_id: str) -> Response:
        """Posts an answer as a note in the fork's `origin`, where the caller must be allowed to write."""
        return Response(message_shape(post_back(thread_id, self.user, **self.validated())), 201)
