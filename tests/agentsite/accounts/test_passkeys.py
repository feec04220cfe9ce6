"""What needs no device. tests/browser/test_passkeys.py has the rest."""

import pytest
from allauth.mfa.models import Authenticator

from tests.agentsite.accounts.steps import is_signed_in, sign_in_and_confirm

PASSKEYS = "/accounts/2fa/passkeys/"


@pytest.mark.parametrize("credential", ["7", '"text"', "[1]", '{"id": "a"}', '{"response": {}}'])
def test_what_is_no_passkey_gets_an_error(client, ann, credential):
    assert "not accepted" in client.post(f"{PASSKEYS}login/", {"credential": credential}, follow=True).text
    assert not is_signed_in(client)
    sign_in_and_confirm(client)
    assert "not accepted" in client.post(f"{PASSKEYS}add/", {"credential": credential}).text
    assert not Authenticator.objects.exists()


def test_nobody_changes_anothers_passkey(client, ann, admin_user):
    passkey = Authenticator.objects.create(user=admin_user, type="webauthn", data={"name": "Laptop"})
    sign_in_and_confirm(client)
    for change in ("rename", "remove"):
        assert client.post(f"{PASSKEYS}{passkey.pk}/{change}/", {"name": "Mine"}).status_code == 404


def test_a_passkey_belongs_to_the_public_host(client, db, settings):
    settings.AGENTSITE_URL = "https://chat.example.com:8443"
    options = client.get(f"{PASSKEYS}login/", headers={"Accept": "application/json"}).json()
    assert options["request_options"]["publicKey"]["rpId"] == "chat.example.com"
