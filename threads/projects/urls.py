from django.urls import include, path

from threads.projects import api as views

below_a_project = [
    path("", views.ProjectDetail.as_view(), name="project"),
    path("groups/", views.GroupList.as_view(), name="project-groups"),
    path("members/", views.MemberList.as_view(), name="project-members"),
    path("members/<path:username>/", views.MemberDetail.as_view(), name="project-member"),
]

api = [
    path("projects/", views.ProjectList.as_view(), name="projects"),
    path("projects/<str:project_id>/", include(below_a_project)),
]
