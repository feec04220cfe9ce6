from datetime import timedelta

import pytest

from agentsite.accounts import first_run
from agentsite.accounts.forms import FirstAdminForm
from agentsite.accounts.models import User
from tests.agentsite.accounts.steps import post_at_once
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db
FORM = {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}


def test_the_link_creates_one_admin_and_signs_them_in(client):
    link = first_run.link_path()
    assert client.post(link, FORM).url == "/"
    assert client.get("/admin/").status_code == 200
    assert client.post(link, FORM | {"username": "second"}).status_code == 404
    assert [(user.username, user.is_superuser) for user in User.objects.all()] == [("owner", True)]


def test_a_wrong_or_old_link_creates_nobody(client, monkeypatch):
    assert client.post("/accounts/setup/admin.1.guess/", FORM).status_code == 404
    monkeypatch.setattr(first_run, "LIFETIME", timedelta(seconds=-1))
    assert client.post(first_run.link_path(), FORM).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_explained(client):
    page = client.post(first_run.link_path(), FORM | {"password1": "password", "password2": "password"})
    assert "too common" in page.text
    assert not User.objects.exists()


def test_the_sign_in_page_mentions_the_link_without_giving_it_away(client):
    page = client.get("/accounts/login/").text
    assert "printed a link" in page
    assert "/setup/" not in page


@pytest.mark.django_db(transaction=True)
def test_simultaneous_posts_make_one_admin():
    forms = [FORM | {"username": name} for name in ("ann", "bob", "owner")]
    assert post_at_once(FirstAdminForm, first_run.link_path(), forms) == [302, 404, 404]
    assert User.objects.count() == 1
