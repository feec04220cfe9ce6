from django.urls import include, path, re_path

from threads.api.views import events, exports, members, messages, sessions, summaries, threads, unknown

app_name = "api"

below_a_thread = [
    path("", threads.ThreadDetail.as_view(), name="thread"),
    path("messages/", messages.Messages.as_view(), name="messages"),
    path("cancel/", messages.Cancel.as_view(), name="cancel"),
    path("retry/", messages.Retry.as_view(), name="retry"),
    path("answer/", messages.Answer.as_view(), name="answer"),
    path("events/", events.Events.as_view(), name="events"),
    path("summary/", summaries.ThreadSummary.as_view(), name="summary"),
    path("export.md", exports.Export.as_view(), {"extension": "md"}, name="export-markdown"),
    path("export.json", exports.Export.as_view(), {"extension": "json"}, name="export-json"),
    path("members/", members.MemberList.as_view(), name="members"),
    path("members/<path:username>/", members.MemberDetail.as_view(), name="member"),
]

urlpatterns = [
    path("threads/", threads.ThreadList.as_view(), name="threads"),
    path("threads/<str:thread_id>/", include(below_a_thread)),
    path("sessions/", sessions.SessionList.as_view(), name="sessions"),
    re_path("", unknown.UnknownRoute.as_view()),
]
