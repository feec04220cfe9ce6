from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import uuid_page
from threads.log.shapes import Shape, time_shape
from threads.personal import actions
from threads.personal.models import Memory as StoredMemory
from threads.users import name_of


class Me(serializers.Serializer[Any]):
    username = serializers.CharField()
    instructions = serializers.CharField(allow_blank=True)


class MeChange(serializers.Serializer[Any]):
    instructions = requests.Text(allow_blank=True)
    replaces = requests.Text(
        required=False,
        allow_blank=True,
        help_text="The instructions that you edited. If they are stale, 409.",
    )


class MemoryText(serializers.Serializer[Any]):
    text = requests.Text()


class Memory(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()
    thread = serializers.CharField(allow_null=True, help_text="Where an agent saved it.")
    created_at = serializers.DateTimeField()


class MemoryPage(responses.Page):
    results = Memory(many=True)


class MeDetail(Endpoint):
    takes = {"PATCH": MeChange}
    gives = {"GET": Me, "PATCH": Me}

    def get(self, request: Request) -> Response:
        return Response(
            {"username": name_of(self.user), "instructions": actions.instructions_of(self.user.pk)}
        )

    def patch(self, request: Request) -> Response:
        actions.set_instructions(self.user.pk, **self.validated())
        return self.get(request)


class MemoryList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": MemoryText}
    gives = {"GET": MemoryPage, "POST": Memory}

    def get(self, request: Request) -> Response:
        return uuid_page(request, actions.memories_of(self.user.pk), self.validated(), _shape)

    def post(self, request: Request) -> Response:
        """A text that is there already is not stored twice."""
        memory, _new = actions.add_memory(self.user.pk, self.validated()["text"])
        return Response(_shape(memory), 201)


class MemoryDetail(Endpoint):
    takes = {"PATCH": MemoryText}
    gives = {"GET": Memory, "PATCH": Memory}

    def get(self, request: Request, memory_id: str) -> Response:
        return Response(_shape(actions.find_memory(self.user.pk, memory_id)))

    def patch(self, request: Request, memory_id: str) -> Response:
        return Response(_shape(actions.edit_memory(self.user.pk, memory_id, self.validated()["text"])))

    def delete(self, request: Request, memory_id: str) -> Response:
        actions.delete_memory(self.user.pk, memory_id)
        return Response(status=204)


def _shape(memory: StoredMemory) -> Shape:
    return {
        "id": str(memory.id),
        "text": memory.text,
        "thread": memory.thread_id and str(memory.thread_id),
        "created_at": time_shape(memory.created_at),
    }
