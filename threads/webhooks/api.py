from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import cursor_page, read_cursor
from threads.log.shapes import Shape, time_shape
from threads.webhooks import models
from threads.webhooks.actions import create_webhook, delete_webhook, own_webhook
from threads.webhooks.models import URL_LENGTH, Occasion

M = TypeVar("M", models.Webhook, models.Delivery)


class NewWebhook(serializers.Serializer[Any]):
    url = requests.Text(max_length=URL_LENGTH)
    events = serializers.ListField(child=requests.Choice(Occasion.values), min_length=1, required=False)


class Webhook(serializers.Serializer[Any]):
    id = serializers.CharField()
    url = serializers.CharField()
    events = serializers.ListField(child=serializers.ChoiceField(Occasion.values))
    active = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class CreatedWebhook(Webhook):
    secret = serializers.CharField(help_text="Signs the deliveries. It is not shown again.")


class Attempt(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    status = serializers.IntegerField(allow_null=True)
    error = serializers.CharField(allow_blank=True)


class Delivery(serializers.Serializer[Any]):
    id = serializers.CharField()
    event = serializers.ChoiceField(Occasion.values)
    thread = serializers.CharField()
    status = serializers.ChoiceField(models.Delivery.Status.values)
    log = Attempt(many=True)
    due_at = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()


class WebhookPage(responses.Page):
    results = Webhook(many=True)


class DeliveryPage(responses.Page):
    results = Delivery(many=True)


class WebhookList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": NewWebhook}
    gives = {"GET": WebhookPage, "POST": CreatedWebhook}

    def get(self, request: Request) -> Response:
        webhooks = models.Webhook.objects.filter(user_id=self.user.pk)
        return _newest_first(request, webhooks, self.validated(), _webhook_shape)

    def post(self, request: Request) -> Response:
        webhook = create_webhook(self.user, **self.validated())
        return Response(_webhook_shape(webhook) | {"secret": webhook.secret.reveal()}, 201)


class WebhookDetail(Endpoint):
    gives = {"GET": Webhook}

    def get(self, request: Request, webhook_id: str) -> Response:
        return Response(_webhook_shape(own_webhook(webhook_id, self.user)))

    def delete(self, request: Request, webhook_id: str) -> Response:
        delete_webhook(webhook_id, self.user)
        return Response(status=204)


class DeliveryList(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": DeliveryPage}

    def get(self, request: Request, webhook_id: str) -> Response:
        deliveries = own_webhook(webhook_id, self.user).deliveries.defer("body")
        return _newest_first(request, deliveries, self.validated(), _delivery_shape)


def _newest_first(
    request: Request, rows: QuerySet[M], query: Mapping[str, Any], shape: Callable[[M], Shape]
) -> Response:
    if "cursor" in query:
        rows = rows.filter(id__lt=read_cursor(query["cursor"], UUID))
    found = list(rows.order_by("-id")[: query["limit"] + 1])
    return cursor_page(request, found, query["limit"], shape, lambda row: str(row.id))


def _webhook_shape(webhook: models.Webhook) -> Shape:
    return {
        "id": str(webhook.id),
        "url": webhook.url,
        "events": webhook.events,
        "active": webhook.active,
        "created_at": time_shape(webhook.created_at),
    }


def _delivery_shape(delivery: models.Delivery) -> Shape:
    return {
        "id": str(delivery.id),
        "event": delivery.event,
        "thread": str(delivery.thread_id),
        "status": delivery.status,
        "log": delivery.log,
        "due_at": time_shape(delivery.due_at),
        "created_at": time_shape(delivery.created_at),
    }
