from collections.abc import Mapping
from typing import Any, ClassVar

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.shares import share_shape
from threads.api import member_requests, requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import id_page, uuid_page
from threads.log.shapes import Shape, time_shape
from threads.models import Role
from threads.saved_prompts import actions, models, shares
from threads.saved_prompts.access import find_prompt, prompts_of, role_in
from threads.users import name_of


class NewSavedPrompt(serializers.Serializer[Any]):
    name = requests.Text(help_text="One word, which is stored in lower case.")
    text = requests.Text(help_text="`{{topic}}` is a blank.")


class SavedPromptChange(serializers.Serializer[Any]):
    name = requests.Text(required=False)
    text = requests.Text(required=False)
    replaces = requests.Text(required=False, help_text="The text that you edited. If it is stale, 409.")


class NewPromptShare(member_requests.NewShare):
    role = requests.Choice([Role.VIEWER, Role.EDITOR])


class SavedPrompt(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    text = serializers.CharField()
    blanks = serializers.ListField(child=serializers.CharField())
    owner = serializers.CharField()
    role = serializers.ChoiceField(Role.values)
    created_at = serializers.DateTimeField()


class SavedPromptPage(responses.Page):
    results = SavedPrompt(many=True)


class PromptSharePage(responses.Page):
    results = member_requests.Share(many=True)


class SavedPromptList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": NewSavedPrompt}
    gives = {"GET": SavedPromptPage, "POST": SavedPrompt}

    def get(self, request: Request) -> Response:
        return uuid_page(request, prompts_of(self.user.pk), self.validated(), _shape)

    def post(self, request: Request) -> Response:
        prompt = actions.create_prompt(self.user.pk, **self.validated())
        return Response(_shape(find_prompt(str(prompt.id), self.user.pk)), 201)


class SavedPromptEndpoint(Endpoint):
    """A route below one saved prompt. The actions check again, under its lock."""

    needs: ClassVar[Mapping[str, Role]] = {}

    prompt: models.SavedPrompt

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.prompt = find_prompt(kwargs["prompt_id"], self.user.pk, self.needs.get(self.verb, Role.VIEWER))


class SavedPromptDetail(SavedPromptEndpoint):
    needs = {"PATCH": Role.EDITOR, "DELETE": Role.OWNER}
    takes = {"PATCH": SavedPromptChange}
    gives = {"GET": SavedPrompt, "PATCH": SavedPrompt}

    def get(self, request: Request, prompt_id: str) -> Response:
        return Response(_shape(self.prompt))

    def patch(self, request: Request, prompt_id: str) -> Response:
        actions.update_prompt(prompt_id, self.user.pk, **self.validated())
        return Response(_shape(find_prompt(prompt_id, self.user.pk)))

    def delete(self, request: Request, prompt_id: str) -> Response:
        actions.delete_prompt(prompt_id, self.user.pk)
        return Response(status=204)


class SavedPromptMembers(SavedPromptEndpoint):
    needs = {"POST": Role.OWNER}
    takes = {"GET": requests.ListQuery, "POST": NewPromptShare}
    gives = {"GET": PromptSharePage, "POST": member_requests.Share}
    queries = {"DELETE": member_requests.PersonOrGroup}

    def get(self, request: Request, prompt_id: str) -> Response:
        """Everyone but the owner."""
        rows = self.prompt.shares.select_related("user", "group")
        return id_page(request, rows, self.validated(), share_shape)

    def post(self, request: Request, prompt_id: str) -> Response:
        return Response(share_shape(shares.share_prompt(prompt_id, self.user, **self.validated())), 201)

    def delete(self, request: Request, prompt_id: str) -> Response:
        shares.unshare_prompt(prompt_id, self.user, **self.validated_query())
        return Response(status=204)


def _shape(prompt: models.SavedPrompt) -> Shape:
    return {
        "id": str(prompt.id),
        "name": prompt.name,
        "text": prompt.text,
        "blanks": prompt.blanks,
        "owner": name_of(prompt.owner),
        "role": role_in(prompt),
        "created_at": time_shape(prompt.created_at),
    }
