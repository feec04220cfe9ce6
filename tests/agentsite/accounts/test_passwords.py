import re

from django.test import Client

from agentsite.accounts.models import User
from agentsite.settings.parsers import mail_url
from tests.agentsite.accounts.steps import is_signed_in, sign_in, sign_in_and_confirm
from tests.support.server import PASSWORD

NEW = " another long phrase "
RESET = "/accounts/password/reset/"


def reset_with(text):
    client, link = Client(), re.search(rf"{RESET}\w+/[\w-]+/", text)[0]
    if form := client.get(link).get("Location"):
        client.post(form, {"new_password1": NEW, "new_password2": NEW})
    assert not is_signed_in(client)
    return bool(form)


def test_a_change_needs_the_old_password_and_signs_out_other_browsers(client, ann):
    sign_in_and_confirm(client)
    sign_in(other := Client())
    form = {"oldpassword": "wrong", "password1": NEW, "password2": NEW}
    assert "errorlist" in client.post("/accounts/password/change/", form).text
    assert (
        client.post("/accounts/password/change/", form | {"oldpassword": PASSWORD}).url
        == "/accounts/settings/"
    )
    assert (is_signed_in(client), is_signed_in(other)) == (True, False)
    assert sign_in(other, password=NEW).url == "/"


def test_without_mail_staff_make_a_link_that_works_once(client, admin_client, ann):
    assert "Ask an admin" in client.post(RESET, {"email": "ann@example.com"}).text
    page = admin_client.post(
        "/admin/accounts/user/", {"action": "make_reset_links", "_selected_action": ann.pk}
    )
    assert [reset_with(page.text), reset_with(page.text)] == [True, False]
    assert sign_in(client, password=NEW).url == "/"


def test_mail_has_the_public_address_and_does_not_tell_who_has_an_account(client, ann, settings, mailoutbox):
    settings.AGENTSITE_SENDS_MAIL, settings.AGENTSITE_URL = True, "https://chat.example.com"
    User.objects.update(email="ann@example.com")
    known, unknown = (client.post(RESET, {"email": f"{name}@example.com"}) for name in ("ann", "bob"))
    assert known.url == unknown.url
    (mail,) = mailoutbox
    assert f"https://chat.example.com{RESET}" in mail.body
    assert reset_with(mail.body)
    assert [client.post(RESET, {"email": "ANN@example.com"}).status_code for _ in range(3)] == [302, 302, 429]


def test_a_mail_url_gives_djangos_settings():
    mail = mail_url("smtp+tls://ann:p%40ss@mail.example.com:587")
    assert (mail["EMAIL_HOST_PASSWORD"], mail["EMAIL_PORT"], mail["EMAIL_USE_TLS"]) == ("p@ss", 587, True)
