"""The site's settings in a throwaway folder, whatever the developer's environment and `.env` say.

With TEST_DATABASE=postgresql, the database is a throwaway PostgreSQL.
"""

import atexit
import contextlib
import os
import shutil
import tempfile

from tests.support.services import Postgres

# Spelled out as prefixes, since importing the site's own list would load its settings too early.
FOREIGN = ("AGENTSITE_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "BRAVE_", "DATABASE_URL", "REDIS_URL")
for _name in [name for name in os.environ if name.startswith(FOREIGN)]:
    del os.environ[_name]

_folder = os.environ["AGENTSITE_DATA_DIR"] = tempfile.mkdtemp(prefix="agentsite-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

if os.environ.get("TEST_DATABASE") == "postgresql" and not Postgres.missing():
    if "TEST_POSTGRES_URL" not in os.environ:  # Parallel workers inherit it, and share the server.
        _services = contextlib.ExitStack()
        atexit.register(_services.close)
        os.environ["TEST_POSTGRES_URL"] = _services.enter_context(Postgres()).url
    os.environ["DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]

with contextlib.chdir(_folder):
    from agentsite.settings import *  # noqa: F403
    from agentsite.settings import DATABASES, INSTALLED_APPS

if not os.environ.pop("DATABASE_URL", None):
    # A file, because the runtime's worker threads each open a connection of their own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
AGENTSITE_USER_LIMITS = False
AGENTSITE_CODE = False
AGENTSITE_EMBEDDING_MODEL = "off"
INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
