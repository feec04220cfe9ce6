from django.apps import apps
from django.urls import include, path

urlpatterns = [path("support/chat/", include("threads.urls"))]

if apps.is_installed("django.contrib.admin"):
    from django.contrib import admin

    urlpatterns.append(path("office/", admin.site.urls))
