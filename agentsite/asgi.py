"""The ASGI application. `agentsite serve` runs it, and so can any other ASGI server."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentsite.settings")
django_application = get_asgi_application()

# These import models, which needs the set-up above.
from agentsite.server.application import RootApplication  # noqa: E402
from threads.asgi import with_threads  # noqa: E402

application = RootApplication(with_threads(django_application))
