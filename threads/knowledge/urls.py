from django.urls import path

from threads.knowledge import api as views
from threads.knowledge.embedding.api import Embeddings

api = [
    path("projects/<str:project_id>/files/", views.FileList.as_view(), name="project-files"),
    path("projects/<str:project_id>/files/<str:file_id>/", views.ProjectFile.as_view(), name="project-file"),
    path("projects/<str:project_id>/search/", views.PassageSearch.as_view(), name="project-search"),
    path("files/<str:file_id>/", views.FileDetail.as_view(), name="file"),
    path("files/<str:file_id>/content/", views.FileContent.as_view(), name="file-content"),
    path("files/<str:file_id>/text/", views.FileText.as_view(), name="file-text"),
    path("files/<str:file_id>/pages/<int:page>/", views.FilePage.as_view(), name="file-page"),
]

compatible = [path("embeddings", Embeddings.as_view(), name="embeddings")]
