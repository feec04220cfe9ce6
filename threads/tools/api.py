from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.api.endpoints import Endpoint
from threads.log.shapes import time_shape
from threads.refusals import NotFound
from threads.tools.actions import sign_out
from threads.tools.models import McpSignIn
from threads.tools.sign_ins import page_url, servers_for


class SignIn(serializers.Serializer[Any]):
    server = serializers.CharField()
    signed_in_at = serializers.DateTimeField(allow_null=True)
    needed = serializers.BooleanField(help_text="A call has asked for a sign-in since then.")
    url = serializers.CharField(help_text="The page at which you sign in.")


class SignIns(serializers.Serializer[Any]):
    results = SignIn(many=True)


class SignedOut(serializers.Serializer[Any]):
    revoked = serializers.BooleanField(help_text="Whether the issuer has revoked the tokens too.")


class SignInList(Endpoint):
    gives = {"GET": SignIns}

    def get(self, request: Request) -> Response:
        """The MCP servers that you have signed in to, or can."""
        mine = McpSignIn.objects.filter(server=OuterRef("id"), user_id=self.user.pk)
        servers = servers_for(self.user.pk).annotate(
            since=Subquery(mine.values("signed_in_at")), needed=Subquery(mine.values("wanted"))
        )
        results = [
            {
                "server": server.name,
                "signed_in_at": server.since and time_shape(server.since),
                "needed": bool(server.needed),
                "url": page_url(server),
            }
            for server in servers.order_by("name")
        ]
        return Response({"results": results})


class SignInDetail(Endpoint):
    gives = {"DELETE": SignedOut}

    def delete(self, request: Request, server: str) -> Response:
        """Deletes your tokens, and asks their issuer to revoke them."""
        if (found := servers_for(self.user.pk).filter(name=server).first()) is None:
            raise NotFound(_("There is no such MCP server."))
        return Response({"revoked": sign_out(found, self.user.pk)})
