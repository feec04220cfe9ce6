from django.urls import path

from threads.api.views.members import GroupList
from threads.pages import page
from threads.sharing import api as views
from threads.sharing import directory
from threads.sharing.views import linked

api = [
    path("people/", directory.People.as_view(), name="people"),
    path("groups/", directory.Groups.as_view(), name="groups"),
]

below_a_thread = [
    path("groups/", GroupList.as_view(), name="thread-groups"),
    path("link/", views.ThreadLink.as_view(), name="link"),
    path("link/status/", views.ThreadLinkStatus.as_view(), name="link-status"),
]

pages = [
    path("s/<slug:key>/", page(linked), name="linked"),
]
