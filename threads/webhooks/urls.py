from django.urls import path

from threads.webhooks import api as views

api = [
    path("webhooks/", views.WebhookList.as_view(), name="webhooks"),
    path("webhooks/<str:webhook_id>/", views.WebhookDetail.as_view(), name="webhook"),
    path("webhooks/<str:webhook_id>/deliveries/", views.DeliveryList.as_view(), name="deliveries"),
]
