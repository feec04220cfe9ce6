from operator import attrgetter
from typing import Any
from urllib.parse import urljoin

from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api import requests
from threads.api.endpoints import Endpoint
from threads.api.paging import after_id, cursor_page, uuid_page
from threads.automation import actions, deliveries, firing, serializers
from threads.automation.models import Schedule, Trigger
from threads.automation.shapes import run_shape, schedule_shape, trigger_shape
from threads.conf import conf
from threads.log.shapes import Shape

DELIVERY_HEADERS = [
    "Idempotency-Key",
    "Webhook-Id",
    "X-GitHub-Delivery",
    "X-Gitea-Delivery",
    "X-Forgejo-Delivery",
    "X-Request-UUID",
]
"""The first that a request has names its delivery."""


class ScheduleList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": serializers.NewSchedule}
    gives = {"GET": serializers.SchedulePage, "POST": serializers.Schedule}

    def get(self, request: Request) -> Response:
        return uuid_page(request, actions.owned(Schedule, self.user), self.validated(), schedule_shape)

    def post(self, request: Request) -> Response:
        return Response(schedule_shape(actions.create_schedule(self.user, self.validated())), 201)


class ScheduleDetail(Endpoint):
    takes = {"PATCH": serializers.ScheduleChange}
    gives = {"GET": serializers.Schedule, "PATCH": serializers.Schedule}

    def get(self, request: Request, schedule_id: str) -> Response:
        return Response(schedule_shape(actions.find(Schedule, schedule_id, self.user)))

    def patch(self, request: Request, schedule_id: str) -> Response:
        return Response(schedule_shape(actions.update_schedule(schedule_id, self.user, self.validated())))

    def delete(self, request: Request, schedule_id: str) -> Response:
        """Its threads stay, and a run that has begun goes on."""
        actions.delete(Schedule, schedule_id, self.user)
        return Response(status=204)


class ScheduleRuns(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": serializers.RunPage, "POST": serializers.Run}

    def get(self, request: Request, schedule_id: str) -> Response:
        """The newest first."""
        return _runs(request, actions.find(Schedule, schedule_id, self.user), self.validated())

    def post(self, request: Request, schedule_id: str) -> Response:
        """Run it now. 409 while its last run still goes."""
        return Response(run_shape(firing.run_now(schedule_id, self.user)), 201)


class TriggerList(Endpoint):
    takes = {"GET": requests.ListQuery, "POST": serializers.NewTrigger}
    gives = {"GET": serializers.TriggerPage, "POST": serializers.TriggerWithUrl}

    def get(self, request: Request) -> Response:
        return uuid_page(request, actions.owned(Trigger, self.user), self.validated(), trigger_shape)

    def post(self, request: Request) -> Response:
        return Response(_with_url(request, *actions.create_trigger(self.user, self.validated())), 201)


class TriggerDetail(Endpoint):
    takes = {"PATCH": serializers.TriggerChange}
    gives = {"GET": serializers.Trigger, "PATCH": serializers.Trigger}

    def get(self, request: Request, trigger_id: str) -> Response:
        return Response(trigger_shape(actions.find(Trigger, trigger_id, self.user)))

    def patch(self, request: Request, trigger_id: str) -> Response:
        return Response(trigger_shape(actions.update_trigger(trigger_id, self.user, self.validated())))

    def delete(self, request: Request, trigger_id: str) -> Response:
        actions.delete(Trigger, trigger_id, self.user)
        return Response(status=204)


class TriggerRuns(Endpoint):
    takes = {"GET": requests.ListQuery}
    gives = {"GET": serializers.RunPage}

    def get(self, request: Request, trigger_id: str) -> Response:
        """The newest first."""
        return _runs(request, actions.find(Trigger, trigger_id, self.user), self.validated())


class TriggerRotation(Endpoint):
    gives = {"POST": serializers.TriggerWithUrl}

    def post(self, request: Request, trigger_id: str) -> Response:
        """Give it a new URL. The old one stops working at once."""
        return Response(_with_url(request, *actions.rotate(trigger_id, self.user)))


class Delivery(Endpoint):
    """A trigger's URL, which is its own credential. The body is read as JSON, whatever its declared type."""

    authentication_classes = []
    permission_classes = []
    described = False

    def perform_authentication(self, request: Request) -> None:
        """A sender is nobody, so a flood of deliveries doesn't wait in its owner's line."""

    def post(self, request: Request, secret: str) -> Response:
        delivery_id = next(filter(None, map(request.headers.get, DELIVERY_HEADERS)), "")
        run, repeated = deliveries.deliver(secret, request.body, delivery_id)
        return Response({"thread": str(run.thread), "repeated": repeated}, 200 if repeated else 202)


def _runs(request: Request, automation: Schedule | Trigger, query: dict[str, Any]) -> Response:
    runs = automation.runs.order_by("-id")
    if "cursor" in query:
        runs = runs.filter(id__lt=after_id(query))
    return cursor_page(request, list(runs[: query["limit"] + 1]), query["limit"], run_shape, attrgetter("pk"))


def _with_url(request: Request, trigger: Trigger, secret: str) -> Shape:
    path = reverse("threads:delivery", args=[secret])
    return {
        **trigger_shape(trigger),
        "url": urljoin(conf.AGENTSITE_URL or request.build_absolute_uri("/"), path),
    }
