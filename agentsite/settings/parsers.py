"""From an environment variable's text to a value. A ValueError completes the sentence "NAME …"."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

SWITCH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


def switch(text: str) -> bool:
    try:
        return SWITCH[text.lower()]
    except KeyError:
        raise ValueError(f"must be on or off, not {text!r}") from None


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"must be a whole number above 0, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ValueError(f"must be a number of seconds, 0 or more, not {text!r}")
    return value


def time_out(text: str) -> float:
    with suppress(ValueError):
        if value := seconds(text):
            return value
    raise ValueError(f"must be a number of seconds above 0, not {text!r}")


def folder(text: str) -> Path:
    try:
        return Path(text).expanduser().resolve()
    except RuntimeError as error:
        raise ValueError(f"must be a folder's path: {error}") from None


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word) for word in names(text)]
    except ValueError as error:
        raise ValueError(f"must be addresses or networks such as 127.0.0.1, 10.1.0.0/16: {error}") from None


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {text!r}")
        return text.lower()

    return parse


# A URL may hold a password, so none of the messages below repeats it.


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and len(text.split()) == 1
    except ValueError:
        return False


def _require_cluster_extra(module: str) -> None:
    if find_spec(module) is None:
        raise ValueError(f"needs {module}; install agentsite with its extra, as agentsite[cluster]")


def web_url(text: str) -> str:
    if not _is_url(text, "http", "https"):
        raise ValueError("must be a URL such as https://example.com/path or http://localhost:8000")
    return text.rstrip("/")


def public_url(text: str) -> str:
    url = urlsplit(web_url(text))
    if url.username or url.query or url.fragment or not text.isascii():
        raise ValueError("must be only a scheme, a host, and perhaps a port and a path, all in ASCII")
    # Browsers leave the default port out of an origin, and write its host in lower case.
    host = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return f"{url.scheme}://{host}{url.path}"


def redis_url(text: str) -> str:
    if not (_is_url(text, "redis", "rediss") or text.startswith("unix://")):
        raise ValueError("must be a URL such as redis://localhost:6379/0")
    _require_cluster_extra("channels_redis")
    return text


def mail_url(text: str) -> dict[str, Any]:
    if not _is_url(text, "smtp", "smtp+tls", "smtp+ssl"):
        raise ValueError("must be a URL such as smtp+tls://user:password@mail.example.com:587")
    mail: dict[str, Any] = environ.Env.email_url_config(text)
    return mail


def postgres_url(text: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            database: dict[str, Any] = environ.Env.db_url_config(text)
    except (ValueError, ImproperlyConfigured):
        database = {}
    if database.get("ENGINE") != "django.db.backends.postgresql" or not database.get("NAME"):
        raise ValueError("must be a URL such as postgres://user:password@localhost:5432/agentsite")
    _require_cluster_extra("psycopg")
    _require_cluster_extra("psycopg_pool")
    return database
