from typing import Any

from rest_framework import serializers

from threads.api import requests, responses
from threads.automation import models


def _optional(help_text: str) -> requests.Text:
    return requests.Text(required=False, allow_null=True, allow_blank=True, help_text=help_text)


class AutomationChange(serializers.Serializer[Any]):
    name = _optional("Also the title of its new threads.")
    text = requests.Text(required=False, help_text="The prompt.")
    thread = _optional("Every run goes into this one. Null: into new ones.")
    project = _optional("Of its new threads.")
    agent = _optional("Null: the thread's own, or the default.")
    model = _optional("One on offer, in place of the agent's own.")
    paused = serializers.BooleanField(required=False)


class ScheduleChange(AutomationChange):
    at = _optional("Once, at this time in ISO 8601. Without an offset, it is read in `timezone`.")
    cron = _optional("Five fields, in place of `at`.")
    timezone = _optional("An IANA name. `cron` needs one.")


class NewSchedule(ScheduleChange):
    text = requests.Text(help_text="The prompt.")


class TriggerChange(AutomationChange):
    key = _optional("A JSON pointer into the payload. Each value there has a thread of its own.")


class NewTrigger(TriggerChange):
    text = requests.Text(help_text="The prompt, which the payload follows.")


class Automation(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField(allow_blank=True)
    text = serializers.CharField()
    thread = serializers.CharField(allow_null=True)
    project = serializers.CharField(allow_null=True)
    agent = serializers.CharField(allow_null=True)
    model = serializers.CharField(allow_null=True)
    paused = serializers.BooleanField()
    pause_reason = serializers.CharField(allow_null=True, help_text="Unless its owner paused it.")
    failures = serializers.IntegerField(help_text="How many runs in a row have failed.")
    created_at = serializers.DateTimeField()


class Schedule(Automation):
    at = serializers.DateTimeField(allow_null=True)
    cron = serializers.CharField(allow_null=True)
    timezone = serializers.CharField(allow_null=True)
    next_at = serializers.DateTimeField(allow_null=True, help_text="Null if it is paused or done.")
    upcoming = serializers.ListField(child=serializers.DateTimeField(), help_text="The next three at most.")


class Trigger(Automation):
    key = serializers.CharField(allow_null=True)


class TriggerWithUrl(Trigger):
    url = serializers.CharField(help_text="Secret, and shown only this once.")


class Run(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(models.Run.Status.values)
    detail = serializers.CharField(allow_null=True, help_text="Such as why it failed or was skipped.")
    thread = serializers.CharField(allow_null=True)
    message = serializers.CharField(allow_null=True, help_text="Its prompt.")
    due_at = serializers.DateTimeField(allow_null=True, help_text="Null for Run now and for a delivery.")
    created_at = serializers.DateTimeField()


class SchedulePage(responses.Page):
    results = Schedule(many=True)


class TriggerPage(responses.Page):
    results = Trigger(many=True)


class RunPage(responses.Page):
    results = Run(many=True)
