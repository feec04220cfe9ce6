"""How each of the two databases is set up."""

from pathlib import Path
from typing import Any

LANE_CONNECTIONS = 15
"""The runtime's lanes keep theirs for good."""
REQUEST_CONNECTIONS = 12

SESSION_SETTINGS = {
    # A frozen client would otherwise keep its threads' row locks: between statements, or within a long reply.
    "idle_in_transaction_session_timeout": 5000,
    "tcp_user_timeout": 5000,
    # Requests that wait for a locked thread give their connections back.
    "lock_timeout": 8000,
    # The planner overrates a search's cost by the size of the site, and would compile each one.
    "jit": "off",
}


def sqlite(folder: Path, durability: str) -> dict[str, Any]:
    # macOS reaches the disk itself only with `fullfsync`, which other systems ignore.
    syncing = "synchronous=FULL; PRAGMA fullfsync=ON" if durability == "strict" else "synchronous=NORMAL"
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "agentsite.sqlite3",
        # A new connection parses the whole schema, which costs more than most requests do.
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": (
                f"PRAGMA journal_mode=WAL; PRAGMA {syncing};"
                # The server checkpoints in the background, so a commit should do it only as a last resort.
                " PRAGMA wal_autocheckpoint=16000;"
                # A temporary file has a name for a moment, and a kill just then would leave it behind.
                " PRAGMA temp_store=MEMORY"
            ),
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }


def postgresql(from_url: dict[str, Any]) -> dict[str, Any]:
    """The URL's own options win."""
    given = from_url.get("OPTIONS", {})
    session = [f"-c {name}={value}" for name, value in SESSION_SETTINGS.items()]
    options = {
        "connect_timeout": 5,
        # These three notice a server that vanished without closing its connections.
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        "tcp_user_timeout": 15000,
        "pool": {
            "min_size": 1,
            "max_size": LANE_CONNECTIONS + REQUEST_CONNECTIONS,
            "max_idle": 10,
            "timeout": 5,
            # The pool's pauses between attempts double. It gives up early, and the next borrower starts anew.
            "reconnect_timeout": 2,
        },
        **given,
        "options": " ".join([*session, given.get("options", "")]).strip(),
    }
    return {**from_url, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
