from django.urls import path

from threads.automation import api as views

api = [
    path("schedules/", views.ScheduleList.as_view(), name="schedules"),
    path("schedules/<str:schedule_id>/", views.ScheduleDetail.as_view(), name="schedule"),
    path("schedules/<str:schedule_id>/runs/", views.ScheduleRuns.as_view(), name="schedule-runs"),
    path("triggers/", views.TriggerList.as_view(), name="triggers"),
    path("triggers/<str:trigger_id>/", views.TriggerDetail.as_view(), name="trigger"),
    path("triggers/<str:trigger_id>/runs/", views.TriggerRuns.as_view(), name="trigger-runs"),
    path("triggers/<str:trigger_id>/rotate/", views.TriggerRotation.as_view(), name="trigger-rotation"),
]

pages = [
    path("hooks/<str:secret>/", views.Delivery.as_view(), name="delivery"),
    # A sender that drops the slash would lose its payload to a redirect.
    path("hooks/<str:secret>", views.Delivery.as_view()),
]
