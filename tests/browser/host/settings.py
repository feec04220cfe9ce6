from pathlib import Path

from agentsite.settings import *  # noqa: F403

ROOT_URLCONF = "tests.browser.host.urls"
STATICFILES_DIRS = [Path(__file__).with_name("static")]
CSRF_HEADER_NAME = "HTTP_X_HOST_TOKEN"
CSRF_COOKIE_HTTPONLY = True
