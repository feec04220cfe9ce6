"""Writing to a thread's other members."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions import notes
from threads.api import responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.requests import Text
from threads.log.shapes import message_shape
from threads.models import Role


class Note(serializers.Serializer[Any]):
    text = Text(help_text="`@username` tells that member.")
    client_id = Text(default=None, allow_null=True, allow_blank=True)
    mentions = serializers.ListField(child=Text(), default=None, allow_null=True, help_text="Other threads.")
    attachments = serializers.ListField(child=Text(), default=None, allow_null=True)


class PostedNote(serializers.Serializer[Any]):
    message = responses.Message()
    seq = serializers.IntegerField()


class Notes(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"POST": Note}
    gives = {"POST": PostedNote}

    def post(self, request: Request, thread_id: str) -> Response:
        """Stores a message that calls no model. During an answer it is `queued` until that one ends."""
        fields = self.validated()
        posted = notes.note(
            thread_id,
            self.user,
            fields["text"],
            client_id=fields["client_id"],
            mentions=fields["mentions"] or (),
            attachments=fields["attachments"] or (),
        )
        return Response({"message": message_shape(posted.message), "seq": posted.seq}, 201)
