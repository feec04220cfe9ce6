from django.urls import include, path, re_path

from threads import features
from threads.api.openapi.views import description, reference
from threads.api.views import (
    approvals,
    asides,
    branches,
    catching_up,
    events,
    matches,
    members,
    messages,
    models,
    notes,
    ratings,
    sessions,
    sleeping,
    summaries,
    threads,
    trash,
    unknown,
)

app_name = "api"

below_a_thread = [
    path("", threads.ThreadDetail.as_view(), name="thread"),
    path("messages/", messages.Messages.as_view(), name="messages"),
    path("messages/<str:message_id>/", messages.QueuedPrompt.as_view(), name="message"),
    path("notes/", notes.Notes.as_view(), name="notes"),
    path("cancel/", messages.Cancel.as_view(), name="cancel"),
    path("wake/", sleeping.Wake.as_view(), name="wake"),
    path("retry/", messages.Retry.as_view(), name="retry"),
    path("continue/", messages.Continue.as_view(), name="continue"),
    path("regenerate/", branches.Regenerate.as_view(), name="regenerate"),
    path("branch/", branches.Branch.as_view(), name="branch"),
    path("matches/", matches.Matches.as_view(), name="matches"),
    path("fork/", branches.Fork.as_view(), name="fork"),
    path("origin/", asides.Origin.as_view(), name="origin"),
    path("post-back/", asides.PostBack.as_view(), name="post-back"),
    path("ratings/", ratings.Ratings.as_view(), name="ratings"),
    path("answer/", messages.Answer.as_view(), name="answer"),
    path("allowed-tools/<str:name>/", approvals.AllowedTool.as_view(), name="allowed-tool"),
    path("events/", events.Events.as_view(), name="events"),
    path("summary/", summaries.ThreadSummary.as_view(), name="summary"),
    path("missed/", catching_up.Missed.as_view(), name="missed"),
    path("missed/summary/", catching_up.MissedSummary.as_view(), name="missed-summary"),
    path("marks/", threads.ThreadMarks.as_view(), name="marks"),
    path("restore/", threads.Restore.as_view(), name="restore"),
    path("members/", members.MemberList.as_view(), name="members"),
    path("members/<path:username>/", members.MemberDetail.as_view(), name="member"),
    *features.routes("below_a_thread"),
]

urlpatterns = [
    path("threads/", threads.ThreadList.as_view(), name="threads"),
    path("threads/<str:thread_id>/", include(below_a_thread)),
    path("trash/", trash.TrashList.as_view(), name="trash"),
    path("trash/<str:thread_id>/", trash.TrashDetail.as_view(), name="trashed"),
    path("models/", models.ModelList.as_view(), name="models"),
    path("sessions/", sessions.SessionList.as_view(), name="sessions"),
    *features.routes("api"),
    path("openapi.json", description, name="openapi"),
    path("docs/", reference, name="docs"),
    re_path("", unknown.UnknownRoute.as_view()),
]
