import pytest

from agentsite.accounts.models import Invitation, Token
from threads.webhooks.models import Webhook

FORMS = [
    (Token, "/accounts/settings/", {"name": "bot", "days": 7, "scope": "read"}),
    (
        Invitation,
        "/admin/accounts/invitation/add/",
        {"note": "Bob", "expires_at_0": "2999-01-01", "expires_at_1": "00:00"},
    ),
    (Webhook, "/admin/threads/webhook/add/", {"url": "https://a.invalid/", "events": "turn.finished"}),
]


def drawn(client, path):
    return {"csrfmiddlewaretoken": str(client.get(path).context["csrf_token"])}


@pytest.mark.parametrize(("model", "path", "fields"), FORMS)
def test_a_reload_makes_nothing_and_a_fresh_form_makes_another(admin_client, model, path, fields):
    form = fields | drawn(admin_client, path)
    assert ">Copy</button>" in admin_client.post(path, form).text
    assert "made already" in admin_client.post(path, form, follow=True).text
    assert model.objects.count() == 1
    admin_client.post(path, fields | drawn(admin_client, path))
    assert model.objects.count() == 2


@pytest.mark.parametrize("path", [path for _, path, _ in FORMS])
def test_a_reload_of_a_refused_form_shows_its_errors_again(admin_client, path):
    form = drawn(admin_client, path)
    assert ["is required" in admin_client.post(path, form).text for _ in range(2)] == [True, True]
