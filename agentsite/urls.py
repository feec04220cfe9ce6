from django.contrib import admin
from django.urls import include, path

import threads.urls
from agentsite.accounts.sign_in import admin_sign_in
from agentsite.metrics import Metrics

admin.site.site_header = admin.site.site_title = "agentsite"

urlpatterns = [
    path("accounts/", include("agentsite.accounts.urls")),
    path("admin/login/", admin_sign_in, name="admin_sign_in"),
    path("admin/", admin.site.urls),
    path("metrics", Metrics.as_view(), name="metrics"),
    path("", include("threads.urls")),
    # The same routes without their namespace, for operators' templates that say `{% url "chat" %}`.
    path("", include(threads.urls.urlpatterns)),
]
