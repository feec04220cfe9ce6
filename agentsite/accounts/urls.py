from django.contrib.auth.views import LogoutView
from django.urls import path

from agentsite.accounts import views

urlpatterns = [
    path("login/", views.SignInView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", views.setup, name="setup"),
]
