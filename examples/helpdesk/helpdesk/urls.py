from django.contrib.auth.views import LoginView, LogoutView
from django.contrib.staticfiles.urls import staticfiles_urlpatterns
from django.urls import include, path

from helpdesk import views

urlpatterns = [
    path("", views.tickets, name="tickets"),
    path("tickets/<int:number>/", views.ticket, name="ticket"),
    path("sign-in/", LoginView.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("chat/", include("threads.urls")),
    *staticfiles_urlpatterns(),  # While DEBUG is on, for Daphne and uvicorn, which serve no files themselves.
]
