"""The conversation: reading it, prompting, stopping and answering."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from sessions_core.options import with_schema
from threads.actions import branches, prompt_edits, prompts, questions
from threads.api import requests, responses
from threads.api.endpoints import ThreadEndpoint
from threads.api.paging import page
from threads.credentials import SESSION
from threads.live.replies import ReplyFeed
from threads.log.pages import read_message, read_page
from threads.log.shapes import message_shape
from threads.models import Message, Role
from threads.refusals import Unavailable
from threads.runtime.request_seats import leave_seat
from threads.signals import answer_fetched


def _note_fetched(view: ThreadEndpoint, message_ids: list[UUID]) -> None:
    """Only for a token. A page also fetches what nobody looks at, and says by a mark what was read."""
    if not str(view.request.auth).startswith(SESSION):
        answer_fetched.send(
            Message, user_id=view.user.pk, thread_id=view.member.thread_id, message_ids=message_ids
        )


class Messages(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"GET": requests.MessageQuery, "POST": requests.Prompt}
    gives = {"GET": responses.MessagePage, "POST": responses.Accepted}
    queries = {"POST": requests.PromptQuery}
    also_gives = {"POST": {200: responses.Answered}}

    def get(self, request: Request, thread_id: str) -> Response:
        query = self.validated()
        found = read_page(self.member.thread, query.get("before"), query["limit"])
        _note_fetched(
            self, [message.id for message in found.messages if message.status != Message.Status.STREAMING]
        )
        return page(request, found.shapes(query["lean"]), "before", found.earlier)

    def post(self, request: Request, thread_id: str) -> HttpResponseBase:
        """Stores a prompt and answers 202; with `wait`, 200 once its answer is finished."""
        fields, seconds = self.validated(), self.validated_query()["wait"]
        if fields["schema"] is not None:
            leave_seat()  # A child process checks it.
        accepted = prompts.prompt(
            thread_id,
            self.user,
            fields["text"],
            client_id=fields["client_id"],
            if_busy=fields["if_busy"] or prompts.IfBusy.QUEUE,
            mentions=fields["mentions"] or (),
            attachments=fields["attachments"],
            replaces=fields["replaces"],
            timezone=fields["timezone"],
            agent=fields["agent"],
            model=fields["model"],
            compare_with=fields["compare_with"],
            options=with_schema(fields["schema"]),
        )
        stored = accepted.shape()
        if not seconds:
            return Response(stored, 202)
        feed = ReplyFeed(accepted, self.user.pk, str(request.auth))

        async def wait() -> Response:
            with suppress(Unavailable):  # The prompt is stored, which is all that a 202 says.
                reply = await feed.wait(seconds)
                reply.raise_failure()
                if reply.reason:
                    output = reply.answer and reply.answer["output"]
                    return Response(
                        stored
                        | {
                            "text": reply.text,
                            "reason": reply.reason,
                            "answer": reply.answer,
                            "output": output,
                        }
                    )
            return Response(stored, 202)

        return self.answer_after(wait, lambda response: response)


class QueuedPrompt(ThreadEndpoint):
    needs = {"PATCH": Role.EDITOR, "DELETE": Role.EDITOR}
    takes = {"PATCH": requests.QueuedChange}
    gives = {"GET": responses.Message, "PATCH": responses.Message}

    def get(self, request: Request, thread_id: str, message_id: str) -> Response:
        """Any one message of the thread, whole."""
        return Response(read_message(self.member.thread, message_id))

    def patch(self, request: Request, thread_id: str, message_id: str) -> Response:
        return Response(
            message_shape(prompt_edits.edit_queued(thread_id, self.user, message_id, **self.validated()))
        )

    def delete(self, request: Request, thread_id: str, message_id: str) -> Response:
        prompt_edits.remove_queued(thread_id, self.user, message_id)
        return Response(status=204)


class Cancel(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"POST": requests.Cancel}
    urgent = True

    def post(self, request: Request, thread_id: str) -> Response:
        prompts.cancel(thread_id, self.user, self.validated()["turn"])
        return Response({})


class Retry(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    gives = {"POST": responses.Started}

    def post(self, request: Request, thread_id: str) -> Response:
        return Response({"turn": str(branches.retry(thread_id, self.user).id)}, 202)


class Continue(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    gives = {"POST": responses.Started}

    def post(self, request: Request, thread_id: str) -> Response:
        """Goes on from the last answer, if its `ending` is `max_tokens` or `max_steps`; else 409."""
        return Response({"turn": str(branches.continue_answer(thread_id, self.user).id)}, 202)


class Answer(ThreadEndpoint):
    needs = {"POST": Role.EDITOR}
    takes = {"POST": requests.Answer}

    def post(self, request: Request, thread_id: str) -> Response:
        fields = self.validated()
        questions.answer(thread_id, self.user, fields["question"], fields["text"])
        return Response({})
