"""The `agentsite` command: Django's own, with a mistake in the settings told in one line."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from agentsite import loading


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentsite.settings")
    with loading.for_good():
        try:
            settings.INSTALLED_APPS  # noqa: B018  (the first read loads the settings)
        except ImproperlyConfigured as mistake:
            sys.exit(f"agentsite: {mistake}")
        django.setup()
    execute_from_command_line()


if __name__ == "__main__":
    main()
