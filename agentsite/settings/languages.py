"""The languages on offer. Django knows many, but a page must not claim one that its text is not in."""

from collections.abc import Iterable
from pathlib import Path

from django.conf.locale import LANG_INFO


def with_catalogues(folders: Iterable[Path]) -> list[tuple[str, str]]:
    """English, and each language that has a compiled catalogue in one of the folders."""
    locales = {path.parts[-3] for folder in folders for path in folder.glob("*/LC_MESSAGES/django*.mo")}
    codes = {"en", *(locale.lower().replace("_", "-") for locale in locales)}
    return [(code, str(LANG_INFO.get(code, {}).get("name", code))) for code in sorted(codes)]
