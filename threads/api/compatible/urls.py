from django.urls import path, re_path

from threads.api.compatible import views

app_name = "compatible"

urlpatterns = [
    path("models", views.ModelList.as_view(), name="models"),
    path("models/<str:name>", views.ModelDetail.as_view(), name="model"),
    path("chat/completions", views.ChatCompletions.as_view(), name="completions"),
    re_path("", views.UnknownRoute.as_view()),
]
