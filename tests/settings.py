"""The site's settings in a throwaway folder, whatever the developer's environment and `.env` say."""

import atexit
import contextlib
import os
import shutil
import tempfile

# Spelled out as prefixes, since importing the site's own list would load its settings too early.
FOREIGN = ("AGENTSITE_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "DATABASE_URL", "REDIS_URL")
for _name in [name for name in os.environ if name.startswith(FOREIGN)]:
    del os.environ[_name]

_folder = os.environ["AGENTSITE_DATA_DIR"] = tempfile.mkdtemp(prefix="agentsite-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

with contextlib.chdir(_folder):
    from agentsite.settings import *  # noqa: F403
    from agentsite.settings import DATABASES

# A file, because the runtime's worker threads each open a connection of their own.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
