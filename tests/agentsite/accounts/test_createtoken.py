import pytest
from django.core.management import CommandError, call_command

from agentsite.accounts.models import Token, User

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("name", ["ann", "=1+1", "<b>", '"; --', "安 娜"])
def test_it_creates_a_user_without_a_password_and_stores_no_secret(name, capsys):
    call_command("createtoken", name, "--create")
    secret = capsys.readouterr().out.splitlines()[-1]
    user = Token.find(secret).user
    assert (user.username, user.is_staff, user.has_usable_password()) == (name, False, False)
    assert secret not in str(list(Token.objects.values()))


def test_staff_promotes_an_existing_user_and_earlier_tokens_stay(ann):
    earlier = Token.issue(ann)
    call_command("createtoken", "ann", "--create", "--staff")
    assert Token.find(earlier).user.is_staff


@pytest.mark.parametrize(
    "arguments", [["nobody"], ["", "--create"], ["a\nb", "--create"], ["x" * 151, "--create"]]
)
def test_an_unknown_or_impossible_user_is_refused(arguments):
    with pytest.raises(CommandError, match="user"):
        call_command("createtoken", *arguments)
    assert not User.objects.exists()
