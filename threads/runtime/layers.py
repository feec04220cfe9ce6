"""Chooses the channel layer that carries hints."""

from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.utils.module_loading import import_string

from threads.conf import conf, own_channel_layer


def hint_layer() -> Any:
    """The project's layer named "threads", or its default one, or else the app's own."""
    return get_channel_layer("threads") or get_channel_layer() or _own_layer()


async def close_layer() -> None:
    """Only the app's own kind has `close`. Another is the project's, which may still be using it."""
    if close := getattr(hint_layer(), "close", None):
        await close()


@cache
def _own_layer() -> Any:
    entry = own_channel_layer(conf.REDIS_URL, settings.DATABASES["default"]["NAME"])
    return import_string(entry["BACKEND"])(**entry["CONFIG"])
