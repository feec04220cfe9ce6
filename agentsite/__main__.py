"""The `agentsite` command: Django's own, with a mistake in the settings told in one line."""

import os
import sys

from agentsite.server.garbage_collection import long_lived_imports


def main() -> None:
    if sys.argv[1:2] == ["acp"]:
        # It runs beside an editor, where loading the settings would read `.env` and make a data folder.
        from agentsite.editor import command

        command.main(sys.argv[2:])
    else:
        _manage()


def _manage() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentsite.settings")
    with long_lived_imports():
        import django
        from django.conf import settings
        from django.core.exceptions import ImproperlyConfigured
        from django.core.management import execute_from_command_line

        try:
            settings.INSTALLED_APPS  # noqa: B018  (the first read loads the settings)
        except ImproperlyConfigured as mistake:
            sys.exit(f"agentsite: {mistake}")
        django.setup()
    execute_from_command_line()


if __name__ == "__main__":
    main()
