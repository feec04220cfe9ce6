import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "helpdesk.settings")
django_application = get_asgi_application()

from threads.asgi import with_threads  # noqa: E402  Django must be set up first.

application = with_threads(django_application)
