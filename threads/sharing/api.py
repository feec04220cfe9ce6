from typing import Any
from urllib.parse import urljoin

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api.endpoints import ThreadEndpoint
from threads.conf import conf
from threads.models import Role
from threads.sharing import models
from threads.sharing.actions import create_link, revoke_link


class Link(serializers.Serializer[Any]):
    url = serializers.CharField(allow_null=True)
    signed_in = serializers.BooleanField(required=False, help_text="Only if readers must sign in.")


class NewLink(serializers.Serializer[Any]):
    signed_in = serializers.BooleanField(
        default=None, allow_null=True, help_text="Whether readers must sign in."
    )


class LinkStatus(serializers.Serializer[Any]):
    linked = serializers.BooleanField()
    signed_in = serializers.BooleanField(required=False, help_text="Only if readers must sign in.")


class ThreadLink(ThreadEndpoint):
    needs = {"GET": Role.OWNER, "POST": Role.OWNER, "DELETE": Role.OWNER}
    takes = {"POST": NewLink}
    gives = {"GET": Link, "POST": Link}

    def get(self, request: Request, thread_id: str) -> Response:
        link = models.Link.objects.filter(thread=self.member.thread).first()
        return Response({"url": _address(request, link) if link else None, **_readers(link)})

    def post(self, request: Request, thread_id: str) -> Response:
        link = create_link(thread_id, self.user, **self.validated())
        return Response({"url": _address(request, link), **_readers(link)})

    def delete(self, request: Request, thread_id: str) -> Response:
        revoke_link(thread_id, self.user)
        return Response(status=204)


class ThreadLinkStatus(ThreadEndpoint):
    gives = {"GET": LinkStatus}

    def get(self, request: Request, thread_id: str) -> Response:
        """Whether the thread has a read-only link. Only an owner gets its address."""
        link = models.Link.objects.filter(thread=self.member.thread).first()
        return Response({"linked": bool(link), **_readers(link)})


def _readers(link: models.Link | None) -> dict[str, bool]:
    return {"signed_in": True} if link and link.signed_in else {}


def _address(request: Request, link: models.Link) -> str:
    site: str = conf.AGENTSITE_URL or request.build_absolute_uri("/")
    return urljoin(site, reverse("threads:linked", args=[link.key]))
