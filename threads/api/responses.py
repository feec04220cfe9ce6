"""Describes the bodies that `threads.log.shapes` builds. The tests hold each route's answer to these."""

from typing import Any

from rest_framework import serializers

from threads import models


class Thread(serializers.Serializer[Any]):
    id = serializers.CharField()
    seq = serializers.IntegerField()
    title = serializers.CharField(allow_blank=True)
    preview = serializers.CharField(allow_blank=True)
    status = serializers.ChoiceField(models.Thread.Status.values)
    notice = serializers.CharField(allow_blank=True)
    plan = serializers.ListField(child=serializers.DictField())
    question = serializers.DictField(allow_null=True)
    role = serializers.ChoiceField(models.Role.values)
    created_at = serializers.DateTimeField()
    active_at = serializers.DateTimeField(allow_null=True)


class Message(serializers.Serializer[Any]):
    id = serializers.CharField()
    parent = serializers.CharField(allow_null=True)  # type: ignore[assignment]  # The metaclass moves it.
    position = serializers.IntegerField(allow_null=True)
    turn = serializers.CharField(allow_null=True)
    role = serializers.ChoiceField(models.Message.Role.values)
    author = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(models.Message.Status.values)
    text = serializers.CharField(allow_blank=True)
    parts = serializers.ListField(child=serializers.DictField())
    error = serializers.DictField(allow_null=True)
    model = serializers.CharField(allow_null=True)
    client_id = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()


class Accepted(serializers.Serializer[Any]):
    message = Message()
    turn = serializers.CharField()
    seq = serializers.IntegerField()


class Member(serializers.Serializer[Any]):
    username = serializers.CharField()
    role = serializers.ChoiceField(models.Role.values)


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
    results = Thread(many=True)


class MessagePage(Page):
    results = Message(many=True)


class MemberPage(Page):
    results = Member(many=True)


class SessionPage(Page):
    results = Session(many=True)


class Started(serializers.Serializer[Any]):
    turn = serializers.CharField()
