from django.contrib import admin
from django.urls import include, path

admin.site.site_header = admin.site.site_title = "agentsite"

urlpatterns = [
    path("accounts/", include("agentsite.accounts.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("threads.api.urls")),
    path("", include("threads.urls")),
]
