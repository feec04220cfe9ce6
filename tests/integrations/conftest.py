import pytest

from tests.support.client import Client

_CREATE_AGENT = """
from django.contrib.auth.models import Group
from agentsite.accounts.models import Token, User
from threads.models import Agent
group = Group.objects.create(name="guarded")
user = User.objects.create(username="integrator")
user.groups.add(group)
tools = {"search_threads": "confirm", "read_thread": "confirm"}
Agent.objects.create(name="guarded", title="Guarded", tools=tools).groups.add(group)
print(Token.issue(user), Token.issue(User.objects.create(username="other-integrator")))
"""


@pytest.fixture(scope="session")
def integrators(site):
    made = site.run("shell", "--no-imports", "-c", _CREATE_AGENT)
    assert made.returncode == 0, made.stderr
    names = ("integrator", "other-integrator")
    return [
        Client(site.port, name, None, token) for name, token in zip(names, made.stdout.split(), strict=True)
    ]


@pytest.fixture
def ann(integrators):
    """She alone may use the agent `guarded`, which needs approval to search and to read."""
    return integrators[0]


@pytest.fixture
def bob(integrators):
    return integrators[1]
