from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.offers import offered_to
from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import after_id, page
from threads.runtime.catalog import describe_model


class OfferedModel(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="`provider:name`, as a thread's or a prompt's `model` takes it.")
    title = serializers.CharField(help_text="Without its provider.")
    small = serializers.BooleanField(help_text="It is the small local model.")


class OfferedModelPage(responses.Page):
    results = OfferedModel(many=True)


class ModelList(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": OfferedModelPage}

    def get(self, request: Request) -> Response:
        """The models that you may pick. The default agent's comes first."""
        query = self.validated()
        names, start = offered_to(self.user.pk), after_id(query)
        end = start + query["limit"]
        return page(request, map(_shape, names[start:end]), "cursor", end if end < len(names) else None)


def _shape(name: str) -> dict[str, object]:
    described = describe_model(name)
    return {"name": name, "title": described["name"], "small": described["small"]}
