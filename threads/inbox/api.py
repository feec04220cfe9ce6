from datetime import UTC, datetime
from typing import Any

from django.db.models import BigIntegerField, Q
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint, ThreadEndpoint
from threads.api.paging import cursor_page, read_cursor
from threads.conf import conf
from threads.inbox import actions
from threads.inbox.items import BATCH
from threads.inbox.models import NEWS, InboxItem, InboxMailOptOut, Kind, MutedThread
from threads.inbox.shapes import RELATED, item_shape
from threads.log.transactions import reading


class InboxCall(serializers.Serializer[Any]):
    name = serializers.CharField()
    arguments = serializers.CharField(allow_blank=True, help_text="JSON, as the model wrote it.")


class Item(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.values)
    thread = serializers.CharField(allow_null=True)
    role = serializers.CharField(allow_null=True, help_text="Yours in that thread, if you are a member.")
    headline = serializers.CharField()
    by = serializers.CharField(allow_null=True)
    message = serializers.CharField(allow_null=True)
    text = serializers.CharField(allow_blank=True, help_text="For a group's approval, the prompt behind it.")
    url = serializers.CharField(allow_null=True)
    question = serializers.DictField(allow_null=True, help_text="As a thread has it.")
    call = InboxCall(allow_null=True)
    agent = serializers.CharField(
        allow_null=True, help_text="The title of the agent whose call a group decides."
    )
    created_at = serializers.DateTimeField()


class ItemPage(responses.Page):
    results = Item(many=True)


class ItemAnswer(serializers.Serializer[Any]):
    text = requests.Text()


class SeenItems(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=BigIntegerField.MAX_BIGINT), max_length=BATCH
    )


class MailChoice(serializers.Serializer[Any]):
    mail = serializers.BooleanField()


class InboxState(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    news = serializers.ListField(child=serializers.CharField(), help_text="The latest threads with news.")
    muted = serializers.ListField(child=serializers.CharField())
    mail = serializers.BooleanField(allow_null=True, help_text="Null if the site sends no mail.")


class Items(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": ItemPage}

    def get(self, request: Request) -> Response:
        query = self.validated()
        rows = InboxItem.objects.shown_to(self.user.pk).order_by("-created_at", "-id")
        if "cursor" in query:
            at, id = read_cursor(query["cursor"], _parse_cursor)
            rows = rows.filter(Q(created_at__lt=at) | Q(created_at=at, id__lt=id))
        actions.refresh_access(list(rows[: query["limit"] + 1]))
        with reading():
            whole = rows.select_related(*RELATED).prefetch_related("message", "approval__prompt")
            return cursor_page(
                request, list(whole[: query["limit"] + 1]), query["limit"], item_shape, _cursor
            )

    def delete(self, request: Request) -> Response:
        actions.dismiss_news(self.user)
        return Response(status=204)


def _cursor(item: InboxItem) -> str:
    return f"{item.created_at.isoformat()}_{item.pk}"


def _parse_cursor(text: str) -> tuple[datetime, int]:
    at, id = text.split("_")
    moment = datetime.fromisoformat(at)
    return moment.astimezone(UTC) if moment.tzinfo else moment, int(id)


class OneItem(Endpoint):
    def delete(self, request: Request, item_id: str) -> Response:
        actions.dismiss(self.user, item_id)
        return Response(status=204)


class AnswerItem(Endpoint):
    takes = {"POST": ItemAnswer}

    def post(self, request: Request, item_id: str) -> Response:
        actions.answer(self.user, item_id, **self.validated())
        return Response(status=204)


class Seen(Endpoint):
    takes = {"POST": SeenItems}

    def post(self, request: Request) -> Response:
        actions.mark_seen(self.user, **self.validated())
        return Response(status=204)


class State(Endpoint):
    takes = {"PATCH": MailChoice}
    gives = {"GET": InboxState, "PATCH": InboxState}

    def get(self, request: Request) -> Response:
        user_id = self.user.pk
        shown = InboxItem.objects.shown_to(user_id)
        news = shown.filter(kind__in=NEWS).order_by("-created_at").values_list("thread", flat=True)
        sends = conf.AGENTSITE_SENDS_MAIL
        return Response(
            {
                "count": shown.count(),
                "news": list(dict.fromkeys(news[:BATCH])),
                "muted": list(MutedThread.objects.filter(user_id=user_id).values_list("thread", flat=True)),
                "mail": not InboxMailOptOut.objects.filter(user_id=user_id).exists() if sends else None,
            }
        )

    def patch(self, request: Request) -> Response:
        actions.set_mail(self.user, self.validated()["mail"])
        return self.get(request)


class Mute(ThreadEndpoint):
    def post(self, request: Request, thread_id: str) -> Response:
        actions.set_muted(thread_id, self.user, True)
        return Response(status=204)

    def delete(self, request: Request, thread_id: str) -> Response:
        actions.set_muted(thread_id, self.user, False)
        return Response(status=204)
