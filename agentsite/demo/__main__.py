"""Serves the samples from a temporary folder. Any options are those of `agentsite serve`."""

import os
import secrets
import signal
import subprocess
import sys

import django

from agentsite.scratch import scratch_folder


def main() -> int:
    with scratch_folder("agentsite-demo-") as folder:
        # A blank value wins over .env, so the demo can't reach a real site's database.
        os.environ.update(AGENTSITE_DATA_DIR=str(folder), DATABASE_URL="", REDIS_URL="", AGENTSITE_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "agentsite.settings"
        password = secrets.token_urlsafe(9)
        _prepare(password)
        print(f"Sign in as demo, or in a second browser as colleague. The password is {password}")
        print("This site holds samples, and is deleted when it stops.", flush=True)
        server = subprocess.Popen([sys.executable, "-m", "agentsite", "serve", *sys.argv[1:]])
        # Ctrl-C reaches the server by itself. Either way, the folder goes after the server does.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def _prepare(password: str) -> None:
    django.setup()
    from django.db import connection

    from agentsite import schema
    from agentsite.accounts.models import User
    from agentsite.demo.samples import fill

    schema.bring_up_to_date()
    owner = User.objects.create_superuser("demo", password=password)
    fill(owner, User.objects.create_user("colleague", password=password))
    connection.close()


if __name__ == "__main__":
    sys.exit(main())
