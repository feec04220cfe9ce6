import asyncio
from decimal import Decimal

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import connection

from sessions_core.model import ModelError
from tests.support.model_server import CHAT_MODEL, Handler
from threads.actions.threads import create_thread
from threads.models import Agent, Provider, ProviderModel
from threads.models.providers import prices_of
from threads.models.secrets import Secret
from threads.refusals import Invalid
from threads.runtime.catalog import ModelCatalog

LIST = "/admin/threads/provider/"
KEY = "sk-of-the-lab"
FORM = {"name": "lab", "kind": "openai", "base_url": "http://127.0.0.1:9/v1"}


@pytest.fixture
def lab(db, model_server):
    return Provider.objects.create(name="lab", base_url=model_server.url, key=Secret.of(KEY))


@pytest.fixture
def heard(monkeypatch):
    """The headers of each request for the list of models."""
    headers, answer = [], Handler.do_GET
    monkeypatch.setattr(Handler, "do_GET", lambda self: (headers.append(str(self.headers)), answer(self)))
    return headers


def test_a_key_is_stored_encrypted_and_never_shown(admin_client):
    assert KEY not in admin_client.post(f"{LIST}add/", FORM | {"name": "", "new_key": KEY}).text
    page = admin_client.post(f"{LIST}add/", FORM | {"new_key": KEY}, follow=True)
    assert "Test connection" in page.text
    admin_client.post(page.request["PATH_INFO"], FORM)
    assert Provider.objects.get().key.reveal() == KEY
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM threads_provider")
        assert KEY not in str(cursor.fetchall()) + page.text + admin_client.get(LIST).text


@pytest.mark.parametrize(
    "fields",
    [{"name": "openai"}, {"name": "Local"}, {"name": "a:b"}, {"new_key": "ключ"}]
    + [{"base_url": url} for url in ("", "ftp://x", "http://[", "http://a:b@x/", "http://x/?key=1")],
)
def test_a_provider_that_cannot_work_is_refused(admin_client, fields):
    assert admin_client.post(f"{LIST}add/", FORM | fields).context["errors"]
    assert not Provider.objects.exists()


def test_a_stored_key_does_not_follow_a_new_address(lab, admin_client):
    assert "goes to no other server" in admin_client.post(f"{LIST}{lab.id}/change/", FORM).text
    assert admin_client.post(f"{LIST}{lab.id}/change/", FORM | {"forget_key": "on"}).status_code == 302
    assert not Provider.objects.get().key


def test_testing_the_connection_lists_models_which_can_then_be_added(lab, admin_client, heard):
    assert f'value="{CHAT_MODEL}"' in admin_client.post(f"{LIST}{lab.id}/test/").text
    assert KEY in heard[-1]
    for names in ([CHAT_MODEL], [CHAT_MODEL], ["fine", "x" * 300]):
        admin_client.post(f"{LIST}{lab.id}/models/", {"models": names})
    assert list(map(str, ProviderModel.objects.all())) == [f"lab:{CHAT_MODEL}"]


def test_a_test_uses_what_is_typed_and_saves_nothing(lab, admin_client, model_server):
    Provider.objects.update(base_url=FORM["base_url"])
    typed = FORM | {"base_url": model_server.url, "new_key": "sk-typed", "model": "any"}
    for url in (f"{LIST}{lab.id}/test/", f"{LIST}test/"):
        reply = model_server.expect("capital of France").send("<b>Paris</b>").finish()
        page = admin_client.post(url, typed).text
        assert (reply.request["model"], reply.headers["Authorization"]) == ("any", "Bearer sk-typed")
        assert all(text in page for text in ("&lt;b&gt;Paris", "lab:any", CHAT_MODEL, "not saved yet"))
        assert not any(text in page for text in ("sk-typed", "Add the chosen models"))
    stored = Provider.objects.get()
    assert (stored.base_url, stored.key.reveal()) == (FORM["base_url"], KEY)


def test_a_test_sends_the_stored_key_to_no_new_address(lab, admin_client, model_server, heard):
    url = f"{LIST}{lab.id}/test/"
    for typed in ({"base_url": f"{model_server.url}/other"}, {"kind": "anthropic"}):
        assert "goes to no other server" in admin_client.post(url, typed | {"model": "any"}).text
    assert heard == []
    admin_client.post(url, {"base_url": f"{model_server.url}/other", "forget_key": "on"})
    assert heard
    assert KEY not in str(heard)


def test_with_no_model_named_a_test_tries_only_one_that_was_added(lab, admin_client):
    assert admin_client.post(f"{LIST}{lab.id}/test/").context["findings"] == []
    lab.offers.create(name="mine")
    page = admin_client.post(f"{LIST}{lab.id}/test/")
    assert (page.context["model"], len(page.context["findings"])) == ("mine", 5)


def test_the_prices_of_the_cache_are_set_with_the_others(lab, admin_client):
    prices = {"cache_read_price": "0.5", "cache_write_price": "2"}
    admin_client.post("/admin/threads/providermodel/add/", {"provider": lab.id, "name": "m"} | prices)
    assert lab.offers.values_list(*prices).get() == (0.5, 2)


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_the_keys_of_the_environment_are_never_sent(lab, admin_client, heard, settings, monkeypatch, kind):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "sk-of-the-site")
        setattr(settings, name, "sk-of-the-site")
    Provider.objects.update(key=Secret(), kind=kind)
    admin_client.post(f"{LIST}{lab.id}/test/")
    assert heard
    assert "sk-of-the-site" not in str(heard)


def test_an_error_names_the_field_of_the_admin(lab, admin_client, monkeypatch):
    monkeypatch.setattr(Handler, "do_GET", lambda self: self.send_json(401, {"error": KEY}))
    page = admin_client.post(f"{LIST}{lab.id}/test/", follow=True).text
    assert "“lab” refused the key (401). Check the key of the provider “lab” in the admin." in page
    Provider.objects.update(key=Secret("under another secret key"))
    assert "secret key has changed" in admin_client.post(f"{LIST}{lab.id}/test/", follow=True).text


def test_viewing_a_provider_allows_no_test_and_no_new_models(lab, client, django_user_model):
    user = django_user_model.objects.create(username="ann", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_provider"))
    client.force_login(user)
    assert "Test connection" not in client.get(f"{LIST}{lab.id}/change/").text
    assert [client.post(f"{LIST}{lab.id}/{tail}/").status_code for tail in ("test", "models")] == [403, 403]


def test_an_agent_takes_only_a_model_that_is_set_up(lab, admin_client):
    lab.offers.create(name="llama3:8b", context_tokens=9000)
    fields = {"name": "a", "title": "A", "max_steps": 5}
    assert "no such model" in admin_client.post("/admin/threads/agent/add/", fields | {"model": "lab:x"}).text
    admin_client.post("/admin/threads/agent/add/", fields | {"model": "lab:llama3:8b"})
    model = ModelCatalog().for_chat(Agent.objects.get(name="a"))
    assert (model.name, model.context_tokens) == ("lab:llama3:8b", 9000)


def test_a_model_that_is_gone_fails_when_it_is_asked(db):
    model = ModelCatalog().for_chat(Agent(model="lab:gone"))
    with pytest.raises(ModelError, match="not set up in the admin"):
        asyncio.run(anext(model.stream(None)))


def test_the_groups_of_a_model_hold_for_its_agents(lab, team):
    insiders, others = (Group.objects.create(name=name) for name in ("in", "other"))
    insiders.user_set.add(team.owner.user)
    lab.offers.create(name="big").groups.add(insiders, others)
    lab.offers.create(name="small")
    for name in ("big", "small"):
        Agent.objects.create(name=name, title=name, model=f"lab:{name}")
    for person, names in ((team.owner, {"big", "small"}), (team.editor, {"small"})):
        assert {agent["name"] for agent in next(person.pages("agents/"))} - {"default"} == names
    assert not Agent.objects.usable_by(None).filter(name="big").exists()
    with pytest.raises(Invalid):
        create_thread(team.editor.user, agent="big")


def test_prices_are_known_only_where_one_is_set(lab):
    lab.offers.create(name="a:1", input_price="0.15", output_price="0.6")
    lab.offers.create(name="free")
    assert prices_of("lab:a:1") == (Decimal("0.15"), Decimal("0.6"))
    assert [prices_of(name) for name in ("lab:free", "lab:other", "openai:a:1", "")] == [None] * 4
