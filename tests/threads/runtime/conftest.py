from tests.support.live import live  # noqa: F401
from tests.support.stored import ann, owner, thread  # noqa: F401
