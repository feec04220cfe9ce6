from operator import itemgetter

from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from threads import runtime
from threads.api import requests, responses
from threads.api.endpoints import Endpoint
from threads.api.paging import cursor_page
from threads.users import is_staff


class IsStaff(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return is_staff(request.user)


class SessionList(Endpoint):
    permission_classes = [IsStaff]
    takes = {"GET": requests.ListQuery}
    gives = {"GET": responses.SessionPage}

    def get(self, request: Request) -> Response:
        query, key = self.validated(), itemgetter("id")
        sessions = [live for live in runtime.current().live_sessions() if key(live) > query.get("cursor", "")]
        return cursor_page(request, sorted(sessions, key=key), query["limit"], dict, key)
