"""People type each other's names without minding case."""

from django.contrib.auth import get_user_model


def namesakes(username: str) -> list[str]:
    """The usernames that are this one but for case. SQLite itself would fold only ASCII."""
    folded, names = username.casefold(), get_user_model().objects.values_list("username", flat=True)
    return [name for name in names if name.casefold() == folded]


def spelling_of(username: str) -> str:
    """Whom somebody means by this. Names that differ only by case each need their own spelling."""
    names = namesakes(username)
    return names[0] if len(names) == 1 else username
