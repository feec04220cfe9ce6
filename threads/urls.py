from django.urls import path
from django.views.i18n import JavaScriptCatalog

from threads import views
from threads.linked import linked

urlpatterns = [
    path("", views.chat, name="chat"),
    path("t/<str:thread_id>/", views.chat, name="thread"),
    path("p/<str:project_id>/", views.chat, name="project"),
    path("s/<slug:key>/", linked, name="linked"),
    path("translations.js", JavaScriptCatalog.as_view(packages=["threads"]), name="translations"),
]
