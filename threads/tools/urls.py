from django.urls import path

from threads.pages import page
from threads.tools import api as endpoints
from threads.tools import views

api = [
    path("sign-ins/", endpoints.SignInList.as_view(), name="sign-ins"),
    path("sign-ins/<slug:server>/", endpoints.SignInDetail.as_view(), name="sign-in"),
]

pages = [
    path("sign-ins/<slug:name>/", page(views.begin), name="mcp-sign-in"),
    path("sign-ins/<slug:name>/<slug:issuer>/", page(views.finish), name="mcp-signed-in"),
]
