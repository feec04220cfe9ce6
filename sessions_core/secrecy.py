"""Tells the secrets that a program is given from its plain settings. What can't be told is a secret."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

# A name is matched in lower case, with an underscore between its words.
_SECRET_NAME = re.compile(
    r"secret|passw|passphrase|credential|cookie|webhook|private"
    r"|(key|token|pass|pwd|auth|authorization|signature|session|dsn|salt)(_|$)|(^|_)(keys|pw|pat|pin|sig|jwt)(_|$)"
)
_PLACE_NAME = re.compile(r"(path|file|dir|directory|directories|folder|home|root)s?$")
_SETTING_NAME = re.compile(
    r"(^|_)(region|zone|location|tz|timezone|lang|language|locale|lc_[a-z]+|encoding|env|environment|stage"
    r"|mode|level|format|type|accept|version|transport|model|provider|profile|host|hostname|domain|port"
    r"|user|username|name|email|owner|org|organization|team|project|workspace|repo|repository|branch|bucket"
    r"|database|schema|namespace|toolsets|tools|features|timeout|seconds|ms|limit|size|user_agent)(_id)?$"
    r"|(^|_)(max|min)_"
)

_RANDOM = re.compile(r"(?![a-z]+(?![A-Za-z0-9]))[A-Za-z0-9]{16,}|[a-z]{24,}|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-")
_ONE_PATH = r"(~|\.\.?)?/[\w .@/-]*"
_PATH = re.compile(rf"{_ONE_PATH}([:,]{_ONE_PATH})*")
_FILE = re.compile(rf"{_ONE_PATH}\.[a-z]{{2,5}}")
_WORDS = re.compile(r"[\w .,@/*+-]+")
_PLAIN_VALUE = re.compile(
    r"(?i:enabled|disabled|default|production|development|staging|verbose|warning)"
    r"|[a-z]{2}(-gov)?-(north|south|east|west|central)+-?\d"  # a cloud's region
    r"|(Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[A-Za-z_/-]+"
    r"|(localhost|\d+(\.\d+){3})(:\d+)?"
    r"|[a-z][a-z0-9+]*://[a-z0-9._-]+(:\d+)?(/([a-z_.-]{0,15}|v\d[a-z0-9]*|\d\d?))*"  # a keyless URL
)


def secrets_among(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Of environment variables, headers or a query: the secret values, and the parts that suffice alone."""
    for name, value in pairs:
        if not _is_setting(name, value):
            yield value
            if credentials := re.fullmatch(r"(?i:bearer|basic|token) +(\S+)", value):
                yield credentials[1]
            elif re.match(r"[\w+]+://", value):
                yield from secrets_in_url(value)


def secrets_in_url(address: str) -> Iterator[str]:
    try:
        url = urlsplit(address)
    except ValueError:
        return
    yield from secrets_among(parse_qsl(url.query))
    yield from (step for step in url.path.split("/") if _RANDOM.search(step))
    if url.username is not None:
        user, password = unquote(url.username), unquote(url.password or "")
        yield from (password or user, b64encode(f"{user}:{password}".encode()).decode())


def _is_setting(name: str, value: str) -> bool:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d]+", "_", name).lower().strip("_")
    if _PATH.fullmatch(value) and _PLACE_NAME.search(name):
        return True
    if _RANDOM.search(value):
        return False
    if _SECRET_NAME.search(name):
        return bool(_FILE.fullmatch(value))
    if _PATH.fullmatch(value) or _PLAIN_VALUE.fullmatch(value):
        return True
    # A colon may part a user from a password, but in these it comes before a tag or a port.
    if name.endswith(("model", "host")) and "@" not in value:
        value = value.replace(":", "", 1)
    return bool(_WORDS.fullmatch(value) and (_SETTING_NAME.search(name) or _PLACE_NAME.search(name)))
