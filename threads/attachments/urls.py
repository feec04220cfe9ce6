from django.urls import path

from threads.attachments import api as views

below_a_thread = [
    path("attachments/", views.ThreadUpload.as_view(), name="thread-attachments"),
]

api = [
    path("attachments/", views.Upload.as_view(), name="attachments"),
    path("attachments/<str:attachment_id>/", views.AttachmentDetail.as_view(), name="attachment"),
]
