from tests.support.live import live  # noqa: F401
from tests.support.stored import ann, owner, thread  # noqa: F401
from tests.threads.runtime.agent import mail  # noqa: F401
