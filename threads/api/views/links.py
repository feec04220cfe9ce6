from urllib.parse import urljoin

from django.conf import settings
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.links import create_link, revoke_link
from threads.api import responses
from threads.api.endpoints import ThreadEndpoint
from threads.log.shapes import link_shape
from threads.models import Link, Role


class ThreadLink(ThreadEndpoint):
    needs = {"GET": Role.OWNER, "POST": Role.OWNER, "DELETE": Role.OWNER}
    gives = {"GET": responses.Link, "POST": responses.Link}

    def get(self, request: Request, thread_id: str) -> Response:
        link = Link.objects.filter(thread=self.member.thread).first()
        return Response({"url": _address(request, link) if link else None})

    def post(self, request: Request, thread_id: str) -> Response:
        return Response({"url": _address(request, create_link(thread_id, self.user))})

    def delete(self, request: Request, thread_id: str) -> Response:
        revoke_link(thread_id, self.user)
        return Response(status=204)


class LinkStatus(ThreadEndpoint):
    gives = {"GET": responses.LinkStatus}

    def get(self, request: Request, thread_id: str) -> Response:
        """Whether the thread has a read-only link. Only an owner gets its address."""
        return Response(link_shape(self.member.thread))


def _address(request: Request, link: Link) -> str:
    site: str = settings.AGENTSITE_URL or request.build_absolute_uri("/")
    return urljoin(site, reverse("linked", args=[link.key]))
