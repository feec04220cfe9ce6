from django.urls import path

from threads.saved_prompts import api as views

api = [
    path("saved-prompts/", views.SavedPromptList.as_view(), name="saved-prompts"),
    path("saved-prompts/<str:prompt_id>/", views.SavedPromptDetail.as_view(), name="saved-prompt"),
    path(
        "saved-prompts/<str:prompt_id>/members/",
        views.SavedPromptMembers.as_view(),
        name="saved-prompt-members",
    ),
]
