from django.urls import path

from threads.inbox import api as views
from threads.pages import page
from threads.views import chat

api = [
    path("inbox/", views.Items.as_view(), name="inbox-items"),
    path("inbox/state/", views.State.as_view(), name="inbox-state"),
    path("inbox/seen/", views.Seen.as_view(), name="inbox-seen"),
    path("inbox/<str:item_id>/", views.OneItem.as_view(), name="inbox-item"),
    path("inbox/<str:item_id>/answer/", views.AnswerItem.as_view(), name="inbox-answer"),
]
below_a_thread = [path("mute/", views.Mute.as_view(), name="mute")]
pages = [path("inbox/", page(chat), name="inbox")]
