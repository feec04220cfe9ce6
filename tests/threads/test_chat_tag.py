from uuid import uuid4

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ImproperlyConfigured
from django.template import Context, RequestContext, Template
from django.utils.functional import SimpleLazyObject

from threads.models import Thread
from threads.views import page_config

CHAT = Template("{% load threads %}{% chat thread %}")


@pytest.fixture
def visit(rf, owner):
    request = rf.get("/")
    request.user = owner
    return request


def draw(request, thread, template=CHAT):
    return template.render(RequestContext(request, {"thread": thread})).strip()


def test_the_tag_takes_a_thread_or_its_id(visit, thread):
    for given in (Thread.objects.get(pk=thread), thread, str(thread)):
        assert f'<threads-chat thread="{thread}"' in draw(visit, given)


def test_the_tag_draws_nothing_of_a_thread_that_the_person_may_not_open(visit, thread, ann):
    assert [draw(visit, missing) for missing in (None, "", "nonsense", uuid4())] == [""] * 4
    for visit.user in (ann, AnonymousUser()):
        assert draw(visit, thread) == ""


def test_the_script_carries_the_nonce_of_the_request_or_the_one_given(visit, thread):
    assert "nonce" not in draw(visit, thread)
    visit.csp_nonce = SimpleLazyObject(lambda: "lazy")
    assert 'nonce="lazy"' in draw(visit, thread)
    assert 'nonce="own"' in draw(visit, thread, Template('{% load threads %}{% chat_script nonce="own" %}'))


def test_the_tag_says_when_it_has_no_request(thread):
    with pytest.raises(ImproperlyConfigured, match="needs the request"):
        CHAT.render(Context({"thread": thread}))


def test_the_page_links_to_no_account_page_that_is_not_offered(visit, settings):
    settings.AGENTSITE_ACCOUNT_URL, settings.AGENTSITE_LOGOUT_URL = "", "/bye/"
    config = page_config(visit)
    assert (config["settings"], config["admin"], config["logout"]) == (None, None, "/bye/")
