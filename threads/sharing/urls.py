from django.urls import path

from threads.pages import page
from threads.sharing import api as views
from threads.sharing.views import linked

below_a_thread = [
    path("link/", views.ThreadLink.as_view(), name="link"),
    path("link/status/", views.ThreadLinkStatus.as_view(), name="link-status"),
]

pages = [
    path("s/<slug:key>/", page(linked), name="linked"),
]
