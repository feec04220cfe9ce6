from typing import Any
from urllib.parse import urljoin

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api.endpoints import ThreadEndpoint
from threads.conf import conf
from threads.log.shapes import link_shape
from threads.models import Role
from threads.sharing import models
from threads.sharing.actions import create_link, revoke_link


class Link(serializers.Serializer[Any]):
    url = serializers.CharField(allow_null=True)


class LinkStatus(serializers.Serializer[Any]):
    linked = serializers.BooleanField()


class ThreadLink(ThreadEndpoint):
    needs = {"GET": Role.OWNER, "POST": Role.OWNER, "DELETE": Role.OWNER}
    gives = {"GET": Link, "POST": Link}

    def get(self, request: Request, thread_id: str) -> Response:
        link = models.Link.objects.filter(thread=self.member.thread).first()
        return Response({"url": _address(request, link) if link else None})

    def post(self, request: Request, thread_id: str) -> Response:
        return Response({"url": _address(request, create_link(thread_id, self.user))})

    def delete(self, request: Request, thread_id: str) -> Response:
        revoke_link(thread_id, self.user)
        return Response(status=204)


class ThreadLinkStatus(ThreadEndpoint):
    gives = {"GET": LinkStatus}

    def get(self, request: Request, thread_id: str) -> Response:
        """Whether the thread has a read-only link. Only an owner gets its address."""
        return Response(link_shape(self.member.thread))


def _address(request: Request, link: models.Link) -> str:
    site: str = conf.AGENTSITE_URL or request.build_absolute_uri("/")
    return urljoin(site, reverse("threads:linked", args=[link.key]))
