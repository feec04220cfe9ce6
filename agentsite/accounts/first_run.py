"""The link that creates the first admin. It works for a day, and only while the site has no user."""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.db import connection, transaction
from django.urls import reverse

from agentsite.accounts.models import User

LIFETIME = timedelta(days=1)
ADVISORY_LOCK = int.from_bytes(b"firstrun")


def is_pending() -> bool:
    return not User.objects.exists()


def link_path() -> str:
    return reverse("setup", args=[_signer().sign("admin")])


def admits(key: str) -> bool:
    try:
        _signer().unsign(key, max_age=LIFETIME)
    except BadSignature:
        return False
    return is_pending()


@transaction.atomic
def finish(admin: User) -> bool:
    """Stores the first admin, unless somebody else was first."""
    # There is no row to lock yet. On SQLite, the transaction itself shuts other writers out.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
    if not is_pending():
        return False
    admin.save()
    return True


def _signer() -> TimestampSigner:
    # A terminal may end a link at a colon, the usual separator.
    return TimestampSigner(salt="agentsite.first_run", sep=".")
