from typing import Any

from django.utils.translation import gettext as _
from rest_framework.request import Request

from threads.api.endpoints import Endpoint
from threads.refusals import NotFound


class UnknownRoute(Endpoint):
    """Answers in the API's own shape, where Django would send a page or a redirect that drops the body."""

    described = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound(_("There is no such route. Most routes end with a slash."))
