"""The ASGI application. `agentsite serve` runs it, and so can any other ASGI server."""

import os
from typing import cast

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentsite.settings")
django_application = get_asgi_application()

# These import models, which needs the set-up above.
from agentsite.accounts.sockets import RequireSignIn  # noqa: E402
from agentsite.server.application import RootApplication  # noqa: E402
from agentsite.server.asgi_types import Application  # noqa: E402
from agentsite.server.static_files import with_static_files  # noqa: E402
from threads.live.consumer import TabConsumer  # noqa: E402

application = RootApplication(
    http=with_static_files(cast(Application, django_application)),
    socket=RequireSignIn(TabConsumer.as_asgi()),
)
