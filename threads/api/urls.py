from django.urls import include, path, re_path

from threads.api.openapi.views import description, reference
from threads.api.views import (
    agents,
    approvals,
    attachments,
    branches,
    events,
    exports,
    links,
    matches,
    members,
    messages,
    projects,
    ratings,
    sessions,
    summaries,
    threads,
    transfer,
    trash,
    unknown,
    webhooks,
)

app_name = "api"

below_a_thread = [
    path("", threads.ThreadDetail.as_view(), name="thread"),
    path("messages/", messages.Messages.as_view(), name="messages"),
    path("messages/<str:message_id>/", messages.QueuedPrompt.as_view(), name="message"),
    path("attachments/", attachments.ThreadUpload.as_view(), name="thread-attachments"),
    path("cancel/", messages.Cancel.as_view(), name="cancel"),
    path("retry/", messages.Retry.as_view(), name="retry"),
    path("continue/", messages.Continue.as_view(), name="continue"),
    path("regenerate/", branches.Regenerate.as_view(), name="regenerate"),
    path("branch/", branches.Branch.as_view(), name="branch"),
    path("matches/", matches.Matches.as_view(), name="matches"),
    path("fork/", branches.Fork.as_view(), name="fork"),
    path("ratings/", ratings.Ratings.as_view(), name="ratings"),
    path("answer/", messages.Answer.as_view(), name="answer"),
    path("allowed-tools/<str:name>/", approvals.AllowedTool.as_view(), name="allowed-tool"),
    path("events/", events.Events.as_view(), name="events"),
    path("summary/", summaries.ThreadSummary.as_view(), name="summary"),
    path("transcript.md", exports.Export.as_view(), {"extension": "transcript.md"}, name="export-transcript"),
    path("export.md", exports.Export.as_view(), {"extension": "md"}, name="export-markdown"),
    path("export.json", exports.Export.as_view(), {"extension": "json"}, name="export-json"),
    path("marks/", threads.ThreadMarks.as_view(), name="marks"),
    path("restore/", threads.Restore.as_view(), name="restore"),
    path("link/", links.ThreadLink.as_view(), name="link"),
    path("link/status/", links.LinkStatus.as_view(), name="link-status"),
    path("members/", members.MemberList.as_view(), name="members"),
    path("members/<path:username>/", members.MemberDetail.as_view(), name="member"),
]

below_a_project = [
    path("", projects.ProjectDetail.as_view(), name="project"),
    path("members/", projects.MemberList.as_view(), name="project-members"),
    path("members/<path:username>/", projects.MemberDetail.as_view(), name="project-member"),
]

urlpatterns = [
    path("threads/", threads.ThreadList.as_view(), name="threads"),
    path("threads/<str:thread_id>/", include(below_a_thread)),
    path("trash/", trash.TrashList.as_view(), name="trash"),
    path("trash/<str:thread_id>/", trash.TrashDetail.as_view(), name="trashed"),
    path("projects/", projects.ProjectList.as_view(), name="projects"),
    path("projects/<str:project_id>/", include(below_a_project)),
    path("attachments/", attachments.Upload.as_view(), name="attachments"),
    path("attachments/<str:attachment_id>/", attachments.AttachmentDetail.as_view(), name="attachment"),
    path("imports/", transfer.ImportList.as_view(), name="imports"),
    path("imports/<str:import_id>/", transfer.ImportDetail.as_view(), name="import"),
    path("export.zip", transfer.Everything.as_view(), name="export-zip"),
    path("agents/", agents.AgentList.as_view(), name="agents"),
    path("sessions/", sessions.SessionList.as_view(), name="sessions"),
    path("webhooks/", webhooks.WebhookList.as_view(), name="webhooks"),
    path("webhooks/<str:webhook_id>/", webhooks.WebhookDetail.as_view(), name="webhook"),
    path("webhooks/<str:webhook_id>/deliveries/", webhooks.DeliveryList.as_view(), name="deliveries"),
    path("openapi.json", description, name="openapi"),
    path("docs/", reference, name="docs"),
    re_path("", unknown.UnknownRoute.as_view()),
]
