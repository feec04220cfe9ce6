import pytest

from tests.support.live import live  # noqa: F401
from tests.support.server import PASSWORD


@pytest.fixture
def ann(django_user_model):
    return django_user_model.objects.create_user("ann", password=PASSWORD)
