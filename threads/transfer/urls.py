from django.urls import path

from threads.transfer import api as views

below_a_thread = [
    path("transcript.md", views.Export.as_view(), {"extension": "transcript.md"}, name="export-transcript"),
    path("export.md", views.Export.as_view(), {"extension": "md"}, name="export-markdown"),
    path("export.json", views.Export.as_view(), {"extension": "json"}, name="export-json"),
]

api = [
    path("imports/", views.ImportList.as_view(), name="imports"),
    path("imports/<str:import_id>/", views.ImportDetail.as_view(), name="import"),
    path("export.zip", views.Everything.as_view(), name="export-zip"),
]
