from tests.support.stored import ann, owner, thread  # noqa: F401
