from tests.support.live import live  # noqa: F401
from tests.support.stored import owner  # noqa: F401
