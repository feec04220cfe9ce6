"""A database of the last release, with data in it, is brought up to date."""

from importlib import import_module

import pytest
from django.apps import apps as current_apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from sessions_core.tools import functions, tool
from threads.log.shapes import message_shape
from threads.models import Agent, Message, Provider, ProviderModel, Thread
from threads.usage.models import UsageRecord

RELEASED = [("accounts", "0002"), ("threads", "0015")]
DENIED = {"run_python": "deny", "read_page": "deny", "search_web": "deny", "wait": "deny"}


@pytest.fixture
def released(transactional_db):
    """The models of the release, on its schema."""
    loader = MigrationLoader(connection)
    names = [(app, loader.get_migration_by_prefix(app, number).name) for app, number in RELEASED]
    for app, name in names:
        call_command("migrate", app, name, verbosity=0)
    yield loader.project_state(names).apps
    call_command("migrate", verbosity=0)


def fill(apps):
    def create(model, /, **fields):
        return apps.get_model("threads", model).objects.create(**fields)

    for name in ("openai-responses", "openai-responses-2"):
        provider = create("Provider", name=name, base_url=f"http://{name}.test/v1")
        create("ProviderModel", provider=provider, name="small:1b", input_price=2)
        create("Agent", name=name, title=name, model=f"{name}:small:1b")
    thread, parent, position = create("Thread"), None, 0
    for reason, exchanges in [("end_turn", 1), ("max_tokens", 1), ("max_steps", 2), ("refusal", 1)]:
        turn = create("Turn", thread=thread, number=position, status="finished", reason=reason)
        for role in ["user", "assistant"] * exchanges:
            place = {"thread": thread, "turn": turn, "parent": parent, "position": position}
            parts = [{"type": "text", "text": reason}]
            parent = create("Message", **place, role=role, status="complete", parts=parts)
            position += 1
    create("UsageRecord", thread=thread.id, model="openai:gpt", input_tokens=7)


def test_an_upgrade_keeps_the_data_and_its_meaning(released):
    fill(released)
    agents = released.get_model("threads", "Agent").objects
    agents.filter(name="openai-responses").update(tools={"ask_user": "confirm"})
    call_command("migrate", verbosity=0)

    assert dict(Agent.objects.values_list("name", "tools")) == {
        "default": DENIED,
        "openai-responses": DENIED | {"ask_user": "confirm"},
        "openai-responses-2": DENIED,
    }

    shapes = map(message_shape, Message.objects.branch())
    assert [(shape["text"], shape["ending"]) for shape in shapes if shape["role"] == "assistant"] == [
        ("end_turn", None),
        ("max_tokens", "max_tokens"),
        ("max_steps", None),
        ("max_steps", "max_steps"),
        ("refusal", "refusal"),
    ]
    assert not Message.objects.filter(role="user", ending__isnull=False).exists()
    assert UsageRecord.objects.values_list("input_tokens", "cache_read_tokens").get() == (7, 0)

    assert [provider.name for provider in Provider.objects.all()] == [
        "openai-responses-2",
        "openai-responses-3",
    ]
    for name in ("openai-responses", "openai-responses-2"):
        model = ProviderModel.objects.named(Agent.objects.get(name=name).model).get()
        assert model.provider.base_url == f"http://{name}.test/v1"


def test_a_new_site_has_the_new_tools_and_a_used_one_keeps_its_own_of_such_a_name(db, monkeypatch):
    def migrate():
        import_module("threads.migrations.0030_deny_new_tools").deny(current_apps, connection.schema_editor())

    assert Agent.objects.get().tools == {}
    Agent.objects.all().delete()
    migrate()
    assert not Agent.objects.exists()

    monkeypatch.setattr(functions, "_tools", {})

    @tool
    def search_web(query: str) -> str:
        return query

    Thread.objects.create()
    migrate()
    assert Agent.objects.get(name="default").tools == {
        "run_python": "deny",
        "read_page": "deny",
        "wait": "deny",
    }
