"""What clients send. These check types; the actions check the limits, for every way in alike."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from sessions_core.text import storable
from threads.actions.prompts import IfBusy
from threads.log.pages import PAGE_MESSAGES
from threads.models import Role
from threads.models.rating import Thumb

MAX_LIMIT = 200
MAX_WAIT_SECONDS = 600


class Text(serializers.CharField):
    """A JSON string exactly as it was sent. `CharField` would trim it, and take a number for one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data


class SearchText(Text):
    """No query is an error, not even one with a NUL."""

    def to_internal_value(self, data: Any) -> str:
        return storable(super().to_internal_value(data))


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(_("Must be one of: %s.") % ", ".join(self.choices))
        return self.choice_strings_to_values[data]


class ListQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=50)
    cursor = serializers.CharField(required=False, max_length=200)


class ThreadQuery(ListQuery):
    project = serializers.UUIDField(required=False)
    pinned = serializers.BooleanField(default=None, allow_null=True)
    archived = serializers.BooleanField(default=None, allow_null=True)
    unread = serializers.BooleanField(default=None, allow_null=True)
    search = SearchText(default="", allow_blank=True)


class MatchQuery(ListQuery):
    search = SearchText(allow_blank=True)


class MessageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=PAGE_MESSAGES)
    before = serializers.IntegerField(min_value=0, required=False)
    lean = serializers.BooleanField(default=False, help_text="Leave out each message's `text`.")


class NewThread(serializers.Serializer[Any]):
    title = Text(default=None, allow_null=True, allow_blank=True)
    agent = Text(default=None, allow_null=True)
    project = Text(default=None, allow_null=True)
    model = Text(default=None, allow_null=True, help_text="One on offer, in place of the agent's own.")


class ThreadChange(serializers.Serializer[Any]):
    model = Text(required=False, allow_null=True, help_text="One on offer. Null: the agent's own.")
    title = Text(required=False)
    agent = Text(required=False)
    project = Text(required=False, allow_null=True)


class Marks(serializers.Serializer[Any]):
    pinned = serializers.BooleanField(required=False)
    archived = serializers.BooleanField(required=False)
    unread = serializers.BooleanField(required=False)


class Prompt(serializers.Serializer[Any]):
    text = Text()
    client_id = Text(default=None, allow_null=True, allow_blank=True)
    if_busy = Choice(list(IfBusy), default=None, allow_null=True)
    mentions = serializers.ListField(child=Text(), default=None, allow_null=True)
    attachments = serializers.ListField(child=Text(), default=None, allow_null=True)
    replaces = Text(default=None, allow_null=True)
    agent = Text(default=None, allow_null=True, help_text="Answers this prompt alone.")
    model = Text(default=None, allow_null=True, help_text="One on offer, which answers this prompt alone.")
    schema = serializers.DictField(
        default=None, allow_null=True, help_text="A JSON Schema. The answer fits it, or fails."
    )
    compare_with = Text(default=None, allow_null=True, help_text="A second model, which answers beside it.")
    timezone = Text(
        default=None,
        allow_null=True,
        allow_blank=True,
        help_text="An IANA name. An unknown one counts as none.",
    )


class PromptQuery(serializers.Serializer[Any]):
    wait = serializers.IntegerField(
        min_value=0, max_value=MAX_WAIT_SECONDS, default=0, help_text="Seconds to wait for the answer."
    )


class Removal(serializers.Serializer[Any]):
    username = SearchText()


class EventQuery(serializers.Serializer[Any]):
    after = serializers.IntegerField(required=False, help_text="The last seq that you have.")
    lean = serializers.BooleanField(default=False, help_text="Send what changed, in place of whole messages.")


class Upload(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class QueuedChange(serializers.Serializer[Any]):
    text = Text(required=False)
    if_busy = Choice([IfBusy.QUEUE, IfBusy.STEER, IfBusy.INTERRUPT], required=False)


class Cancel(serializers.Serializer[Any]):
    turn = Text(default=None, allow_null=True)


class Answer(serializers.Serializer[Any]):
    question = Text()
    text = Text()


class NewMember(serializers.Serializer[Any]):
    username = Text()
    role = Choice(list(Role))


class Branch(serializers.Serializer[Any]):
    message = Text()
    if_busy = Choice([IfBusy.INTERRUPT, IfBusy.REJECT], default=None, allow_null=True)
    version = serializers.IntegerField(min_value=1, default=None, allow_null=True)


class BranchQuery(MessageQuery):
    message = Text()
    version = serializers.IntegerField(min_value=1, default=None)


class Regenerate(serializers.Serializer[Any]):
    model = Text(default=None, allow_null=True)
    message = Text()
    if_busy = Choice([IfBusy.INTERRUPT, IfBusy.REJECT], default=None, allow_null=True)
    agent = Text(default=None, allow_null=True)


class Fork(serializers.Serializer[Any]):
    through = Text(default=None, allow_null=True)
    any_branch = serializers.BooleanField(default=False, help_text="`through` may be off the active branch.")


class Rating(serializers.Serializer[Any]):
    message = Text()
    thumb = Choice(list(Thumb), allow_null=True)
