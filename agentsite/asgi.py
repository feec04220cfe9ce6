"""The ASGI application. `agentsite serve` runs it, and so can any other ASGI server."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentsite.settings")
django.setup(set_prefix=False)

# These import models, which needs the set-up above.
from agentsite.server.application import RootApplication  # noqa: E402
from threads.asgi import with_threads  # noqa: E402
from threads.handler import SeatedHandler  # noqa: E402

django_application = SeatedHandler()
application = RootApplication(with_threads(django_application))
