from django.urls import path, re_path

from threads import features
from threads.api.compatible import response_views, views

app_name = "compatible"

urlpatterns = [
    path("models", views.ModelList.as_view(), name="models"),
    path("models/<path:name>", views.ModelDetail.as_view(), name="model"),
    path("chat/completions", views.ChatCompletions.as_view(), name="completions"),
    *features.routes("compatible"),
    path("responses", response_views.ResponseList.as_view(), name="responses"),
    path("responses/<str:response_id>", response_views.ResponseDetail.as_view(), name="response"),
    path("responses/<str:response_id>/cancel", response_views.ResponseCancel.as_view(), name="cancel"),
    re_path("", views.UnknownRoute.as_view()),
]
