from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, JSONCatalog

from threads import features, views
from threads.live.handshake import socket_route
from threads.pages import page

app_name = "threads"

# A read-only link loads it too.
translations = login_not_required(JavaScriptCatalog.as_view(packages=["threads"]))

urlpatterns = [
    path("", page(views.chat), name="chat"),
    path("t/<str:thread_id>/", page(views.chat), name="thread"),
    path("p/<str:project_id>/", page(views.chat), name="project"),
    path("frame/", page(views.frame), name="frame"),
    path("ws/", socket_route, name="socket"),
    path("api/v1/", include("threads.api.urls")),
    path("v1/", include("threads.api.compatible.urls")),
    *features.routes("pages"),
    path("translations.js", page(translations), name="translations"),
    path("translations.json", page(JSONCatalog.as_view(packages=["threads"])), name="catalog"),
]
