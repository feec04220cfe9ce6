"""Released migrations name this function here, so it stays outside `threads.sharing`."""

import secrets


def new_key() -> str:
    return secrets.token_urlsafe(32)
