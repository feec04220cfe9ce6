from agentsite.accounts.models import Token, User
from tests.support.server import PASSWORD


def test_an_admin_adds_a_person_who_can_then_sign_in(admin_client, client):
    form = {"username": "<b>ann", "usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    page = admin_client.post("/admin/accounts/user/add/", form, follow=True)
    assert "&lt;b&gt;ann" in page.text
    assert "<b>ann" not in page.text
    assert client.login(username="<b>ann", password=PASSWORD)


def test_an_admin_revokes_a_token_without_seeing_it(admin_client, ann):
    secret = Token.issue(ann)
    token = Token.find(secret)
    page = admin_client.get(f"/admin/accounts/token/{token.pk}/change/").text
    assert token.hint in page
    assert secret not in page
    admin_client.post(f"/admin/accounts/token/{token.pk}/delete/", {"post": "yes"})
    assert Token.find(secret) is None


def test_an_admin_deletes_a_person_who_has_tokens_and_threads(admin_client, client, ann):
    headers = {"Authorization": f"Bearer {Token.issue(ann)}"}
    assert client.post("/api/v1/threads/", {}, "application/json", headers=headers).status_code == 201
    admin_client.post(f"/admin/accounts/user/{ann.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(username="ann").exists()
