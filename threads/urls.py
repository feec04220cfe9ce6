from django.urls import path
from django.views.i18n import JavaScriptCatalog

from threads import features, views

urlpatterns = [
    path("", views.chat, name="chat"),
    path("t/<str:thread_id>/", views.chat, name="thread"),
    path("p/<str:project_id>/", views.chat, name="project"),
    *features.routes("pages"),
    path("translations.js", JavaScriptCatalog.as_view(packages=["threads"]), name="translations"),
]
