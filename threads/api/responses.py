"""Describes the bodies that `threads.log.shapes` builds. The tests hold each route's answer to these."""

from typing import Any

from rest_framework import serializers

from threads import models
from threads.models.rating import Thumb


class Thread(serializers.Serializer[Any]):
    id = serializers.CharField()
    seq = serializers.IntegerField()
    title = serializers.CharField(allow_blank=True)
    preview = serializers.CharField(allow_blank=True)
    status = serializers.ChoiceField(models.Thread.Status.values)
    notice = serializers.CharField(allow_blank=True)
    plan = serializers.ListField(child=serializers.DictField())
    question = serializers.DictField(allow_null=True)
    wakes_at = serializers.DateTimeField(allow_null=True, help_text="Set while the agent sleeps.")
    agent = serializers.CharField()
    model = serializers.CharField(allow_null=True, help_text="Picked in place of the agent's own.")
    comparison = serializers.DictField(allow_null=True, help_text="`models` and `answers`, side by side.")
    project = serializers.CharField(allow_null=True)
    # The metaclass moves fields aside, so they may be named like a serializer's own attributes.
    parent = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    context = serializers.DictField(allow_null=True)  # type: ignore[assignment]
    origin = serializers.DictField(allow_null=True, help_text="Of a fork: the `thread` and its `message`.")
    compaction = serializers.DictField(allow_null=True)
    allowed_tools = serializers.ListField(child=serializers.CharField())
    role = serializers.ChoiceField(models.Role.values)
    pinned = serializers.BooleanField()
    archived = serializers.BooleanField()
    unread = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    active_at = serializers.DateTimeField(allow_null=True)


class TrashedThread(Thread):
    trashed_at = serializers.DateTimeField()
    kept_until = serializers.DateTimeField()


class Segment(serializers.Serializer[Any]):
    text = serializers.CharField()
    hit = serializers.BooleanField()


class Match(serializers.Serializer[Any]):
    message = serializers.CharField(allow_null=True)
    position = serializers.IntegerField(allow_null=True)
    snippet = Segment(many=True)
    file = serializers.CharField(required=False, help_text="The attached file that the snippet is from.")


class ListedThread(Thread):
    match = Match(required=False, help_text="Only in the results of a search.")


class Attachment(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    size = serializers.IntegerField()
    kind = serializers.ChoiceField(["image", "text", "unusable"])
    media_type = serializers.CharField()
    note = serializers.CharField(allow_null=True)


class Message(serializers.Serializer[Any]):
    id = serializers.CharField()
    parent = serializers.CharField(allow_null=True)  # type: ignore[assignment]  # The metaclass moves it.
    position = serializers.IntegerField(allow_null=True)
    version = serializers.IntegerField()
    versions = serializers.IntegerField()
    turn = serializers.CharField(allow_null=True)
    role = serializers.ChoiceField(models.Message.Role.values)
    author = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(models.Message.Status.values)
    text = serializers.CharField(
        allow_blank=True, required=False, help_text="Always there, unless `lean` is set."
    )
    parts = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has a `type`: `text`, `reasoning`, `tool_call`, `tool_result` or `notice`. "
        "A `tool_result` may have `files`, which are attachments, and `sources`: each has `n`, `title` and "
        "`text`, with `url` or with `file` and `page`.",
    )
    mentions = serializers.ListField(child=serializers.DictField())
    attachments = Attachment(many=True)
    note = serializers.BooleanField(help_text="Written to the other members. It has no turn.")
    steers = serializers.BooleanField()
    aside = serializers.DictField(allow_null=True, help_text="Of a note from a fork: `model` and `edited`.")
    shortened = serializers.BooleanField(
        required=False,
        help_text="In a page: this is only the beginning of a queued prompt. GET it for the rest.",
    )
    error = serializers.DictField(allow_null=True)
    ending = serializers.ChoiceField(
        models.Message.Ending.values, allow_null=True, help_text="What cut a complete answer short."
    )
    output = serializers.JSONField(
        allow_null=True, help_text="An answer's JSON, if its prompt had a `schema`."
    )
    model = serializers.CharField(allow_null=True)
    client_id = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class Accepted(serializers.Serializer[Any]):
    message = Message()
    turn = serializers.CharField()
    seq = serializers.IntegerField()


class Answered(Accepted):
    """The answer was finished within `wait`."""

    text = serializers.CharField(allow_blank=True, help_text="All that the agent said to this prompt.")
    reason = serializers.ChoiceField(["end_turn", "max_tokens", "max_steps", "refusal", "cancelled"])
    output = serializers.JSONField(allow_null=True, help_text="The JSON that fits the prompt's `schema`.")
    answer = Message(help_text="The last message of the turn.")


class Error(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField()
    fields = serializers.DictField(required=False, help_text="On a 400: the reasons, by field.")  # type: ignore[assignment]


class Member(serializers.Serializer[Any]):
    username = serializers.CharField()
    role = serializers.ChoiceField(models.Role.values)
    from_project = serializers.BooleanField(required=False, help_text="Only for who has no direct role.")
    from_group = serializers.BooleanField(required=False, help_text="Only where a group gives the role.")
    direct_role = serializers.ChoiceField(
        models.Role.values, required=False, help_text="Only where a project's or group's role is higher."
    )


class Agent(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField(allow_blank=True)
    model = serializers.CharField()
    small = serializers.BooleanField()
    takes_any_model = serializers.BooleanField(help_text="A model on offer may answer in place of its own.")


class Summary(serializers.Serializer[Any]):
    text = serializers.CharField()
    through = serializers.CharField()
    created_at = serializers.DateTimeField()


class Session(serializers.Serializer[Any]):
    id = serializers.CharField()
    thread = serializers.CharField()
    state = serializers.CharField()
    refs = serializers.IntegerField()
    generation = serializers.IntegerField(allow_null=True)


class Page(serializers.Serializer[Any]):
    next = serializers.CharField(allow_null=True)


class ThreadPage(Page):
    results = ListedThread(many=True)


class TrashPage(Page):
    results = TrashedThread(many=True)


class MessagePage(Page):
    results = Message(many=True)


class BranchPage(MessagePage):
    message = serializers.CharField(help_text="The version that was asked for.")
    position = serializers.IntegerField()
    leaf = serializers.CharField(
        allow_null=True, help_text="The branch's last message; null if it is active."
    )


class MatchPage(Page):
    results = Match(many=True)
    count = serializers.IntegerField()


class MemberPage(Page):
    results = Member(many=True)


class SessionPage(Page):
    results = Session(many=True)


class Started(serializers.Serializer[Any]):
    turn = serializers.CharField()


class Switched(serializers.Serializer[Any]):
    message = serializers.CharField()
    position = serializers.IntegerField(allow_null=True)
    seq = serializers.IntegerField()


class Ratings(serializers.Serializer[Any]):
    ratings = serializers.DictField(child=serializers.ChoiceField(Thumb.values), help_text="By message id.")
