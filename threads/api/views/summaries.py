from functools import partial
from uuid import UUID

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from sessions_core import ports
from threads import runtime
from threads.actions.access import membership
from threads.actions.limits import check_quotas
from threads.api import responses
from threads.api.endpoints import ThreadEndpoint
from threads.log.shapes import summary_shape
from threads.models import Role, Summary
from threads.refusals import NotFound


class ThreadSummary(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    gives = {"GET": responses.Summary, "POST": responses.Summary}

    def get(self, request: Request, thread_id: str) -> Response:
        return _answer(Summary.objects.filter(thread_id=thread_id).latest_on_branch())

    def post(self, request: Request, thread_id: str) -> HttpResponseBase:
        check_quotas(self.user.pk)
        summarize = partial(runtime.current().summarize, str(self.member.thread_id), self.user.pk)
        return self.answer_after(summarize, self._made)

    def _made(self, made: ports.Summary) -> Response:
        membership(self.member.thread_id, self.user)  # The caller may have been removed meanwhile.
        return _answer(Summary.objects.filter(through_id=UUID(made.through)).first())


def _answer(summary: Summary | None) -> Response:
    if summary is None:
        raise NotFound(_("This thread has no summary."))
    return Response(summary_shape(summary))
