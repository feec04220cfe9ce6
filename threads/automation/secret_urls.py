"""The secret in a trigger's URL. Only its digest is stored, and Django's and Daphne's logs leave it out."""

import hashlib
import logging
import re
import secrets

PREFIX = "trg_"
SECRET = re.compile(rf"(?<=/{PREFIX})[\w-]+")
LOGGERS = [
    "django.request",
    "django.server",
    "django.channels.server",
    "daphne.server",
    "daphne.http_protocol",
]
"""Those that name the path of a request."""


def new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(32)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def keep_out_of_logs() -> None:
    for name in LOGGERS:
        logging.getLogger(name).addFilter(_redact)


def _redact(record: logging.LogRecord) -> bool:
    if SECRET.search(message := record.getMessage()):
        record.msg, record.args = SECRET.sub("...", message), ()
    return True
