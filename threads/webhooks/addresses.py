"""Where a user may have the server send a request."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from sessions_core.outbound.addresses import may_reach
from threads.actions.texts import clean_text
from threads.conf import conf
from threads.refusals import Invalid
from threads.webhooks.models import URL_LENGTH


def clean_url(value: object) -> str:
    """A name is not looked up here: what counts is the address that it has when a request is sent."""
    url = clean_text(value, "url", URL_LENGTH)
    if not (host := _host_of(url)):
        raise Invalid(_("Give a URL such as https://example.com/hook, without a user or a password."), "url")
    with suppress(ValueError):
        if not may_reach(host, conf.AGENTSITE_WEBHOOK_NETWORKS):
            detail = _("%s is not a public address. The operator can allow it in AGENTSITE_WEBHOOK_NETWORKS.")
            raise Invalid(detail % host, "url")
    return url


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        plain = url.isprintable() and " " not in url and "\\" not in url and "@" not in parts.netloc
        if plain and parts.scheme in ("http", "https") and parts.port != 0 and parts.hostname:
            return parts.hostname.encode("idna").decode()
    return ""
