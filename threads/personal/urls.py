from django.urls import path

from threads.personal import api as views

api = [
    path("me/", views.MeDetail.as_view(), name="me"),
    path("memories/", views.MemoryList.as_view(), name="memories"),
    path("memories/<str:memory_id>/", views.MemoryDetail.as_view(), name="memory"),
]
