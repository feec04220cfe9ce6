"""The baseline for a request: Django on plain Daphne, with no middleware and a view of one query."""

import os

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.db import connection
from django.http import JsonResponse
from django.urls import path

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["DATABASE_FILE"]}},
    ROOT_URLCONF=__name__,
)


def threads(request):
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, title FROM threads_thread LIMIT 50")
        return JsonResponse({"results": cursor.fetchall()})


urlpatterns = [path("api/v1/threads/", threads)]
application = get_asgi_application()
