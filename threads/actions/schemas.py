"""Refuses a schema that no answer could be checked against, before a model works for it."""

import json
from hashlib import sha256

from django.utils.translation import gettext as _

from sessions_core.options import Schema
from sessions_core.pool import Ended, Job, LineFull
from sessions_core.text import storable_json
from sessions_core.validation.verdicts import judge, verdict_of
from threads.refusals import Invalid, RateLimited
from threads.users import UserId

MAX_BYTES = 64_000
MAX_DEPTH = 64
REMEMBERED = 10_000

_sound: set[bytes] = set()
"""The digests of schemas that have passed, since a program sends the same one again and again."""


def check_schema(schema: Schema, user_id: UserId) -> None:
    """A new schema waits for a child process. So check it before taking a lock that others need."""
    if (digest := _digest(schema)) not in _sound:
        _accept(digest, _start(schema, user_id).result())


async def acheck_schema(schema: Schema, user_id: UserId) -> None:
    if (digest := _digest(schema)) not in _sound:
        _accept(digest, await _start(schema, user_id))


def _digest(schema: object) -> bytes:
    try:
        encoded = json.dumps(schema, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
        if len(encoded) > MAX_BYTES:
            raise Invalid(_("A schema may have at most %d bytes.") % MAX_BYTES, "schema")
        if isinstance(schema, dict) and storable_json(json.loads(encoded), MAX_DEPTH) == schema:
            return sha256(encoded).digest()
    except RecursionError:
        raise Invalid(_("A schema may nest at most %d deep.") % MAX_DEPTH, "schema") from None
    except (TypeError, ValueError):
        pass
    raise Invalid(_("A schema must be a JSON object."), "schema")


def _start(schema: Schema, user_id: UserId) -> Job:
    try:
        return judge(user_id, schema)
    except LineFull:
        raise RateLimited(_("Too much of your work waits for a processor. Try again."), 5) from None


def _accept(digest: bytes, ended: Ended) -> None:
    if problems := verdict_of(ended).problems:
        raise Invalid(_("That is no usable JSON Schema. %s") % problems, "schema")
    if len(_sound) >= REMEMBERED:
        _sound.clear()
    _sound.add(digest)
