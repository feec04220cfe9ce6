"""Everything an operator can set. The table in docs/settings.md is checked against `VARIABLES`."""

import io
import os
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from agentsite.settings import parsers
from threads.conf import DEFAULTS


@dataclass(frozen=True)
class Variable:
    name: str
    meaning: str
    parse: Callable[[str], Any] = str
    default: str = ""
    """Only for the site's own variables. The app's have theirs in `threads.conf`."""

    def read(self, environment: Mapping[str, str]) -> Any:
        """The parsed value. Blank counts as unset, which without a default is "" for text, else None."""
        text = environment.get(self.name, "").strip() or self.default
        if not text and self.name in DEFAULTS:
            return copy(DEFAULTS[self.name])
        if not text:
            return "" if self.parse is str else None
        try:
            return self.parse(text)
        except ValueError as mistake:
            raise ImproperlyConfigured(f"{self.name} {mistake}.") from None


VARIABLES = (
    Variable(
        "AGENTSITE_DATA_DIR",
        "The folder for the database and the secret key. Unset: the platform's user data folder.",
        parsers.folder,
    ),
    Variable(
        "AGENTSITE_URL",
        "The address that people type. Allowed hosts, trusted origins, secure cookies and a sub-path "
        "follow from it. Unset: `localhost` only.",
        parsers.public_url,
    ),
    Variable(
        "AGENTSITE_HSTS_SECONDS",
        "With an https address, how long browsers insist on https for its host.",
        parsers.seconds,
        "2592000",
    ),
    Variable("AGENTSITE_MODEL", "The model, as `provider:name`. Unset: the small local model."),
    Variable(
        "AGENTSITE_MODELS",
        "Further [models on offer](models.md#models-on-offer) to everyone, separated by commas.",
        parsers.names,
    ),
    Variable("AGENTSITE_SUMMARY_MODEL", "The model for titles and summaries. Unset: the thread's model."),
    Variable(
        "AGENTSITE_EMBEDDING_MODEL",
        "What finds files by meaning, as `provider:name`, or `off`. Unset: a small local model.",
    ),
    Variable(
        "AGENTSITE_CONTEXT_TOKENS", "The model's window, where the provider doesn't tell.", parsers.count
    ),
    Variable(
        "AGENTSITE_CONNECT_SECONDS",
        "How long connecting to a model's server may take.",
        parsers.time_out,
    ),
    Variable(
        "AGENTSITE_SILENCE_SECONDS",
        "How long a model's server may send nothing before the answer fails.",
        parsers.time_out,
    ),
    Variable(
        "OPENAI_BASE_URL",
        "An OpenAI-compatible server, for `openai:` and `openai-responses:` models.",
        parsers.web_url,
    ),
    Variable("OPENAI_API_KEY", "The key for `openai:` and `openai-responses:` models."),
    Variable("ANTHROPIC_BASE_URL", "Another address for `anthropic:` models.", parsers.web_url),
    Variable("ANTHROPIC_API_KEY", "The key for `anthropic:` models."),
    Variable("GEMINI_BASE_URL", "Another address for `gemini:` models.", parsers.web_url),
    Variable("GEMINI_API_KEY", "The key for `gemini:` models."),
    Variable(
        "DATABASE_URL", "A PostgreSQL database. Unset: SQLite in the data folder.", parsers.postgres_url
    ),
    Variable(
        "AGENTSITE_DURABILITY",
        "`strict` has SQLite wait for the disk at every commit, so that a power cut loses nothing. With "
        "`normal` a crash loses nothing, but a power cut can lose the latest commits.",
        parsers.one_of("normal", "strict"),
        "normal",
    ),
    Variable("REDIS_URL", "A Redis server, for more than one process.", parsers.redis_url),
    Variable(
        "AGENTSITE_SECRET_KEY",
        "Signs cookies and links; every host of one site needs the same. Unset: made once, and kept in "
        "the data folder.",
    ),
    Variable("AGENTSITE_DRAIN_SECONDS", "How long running turns may go on after SIGTERM.", parsers.seconds),
    Variable("AGENTSITE_PROMPT_CHARACTERS", "The length of the longest prompt.", parsers.count),
    Variable("AGENTSITE_UPLOAD_MEGABYTES", "The size of the largest attachment.", parsers.count),
    Variable("AGENTSITE_IMPORT_MEGABYTES", "The unpacked size of the largest import.", parsers.count),
    Variable(
        "AGENTSITE_RETENTION_DAYS",
        "[Deletes threads](admin.md#retention) this long after their last activity. Unset: never.",
        parsers.count,
    ),
    Variable(
        "AGENTSITE_TOOL_MODULES",
        "Python modules that define [tools](agents.md), separated by commas.",
        parsers.names,
    ),
    Variable(
        "AGENTSITE_CODE", "`off` takes the tool that [runs Python](code.md) from every agent.", parsers.switch
    ),
    Variable("AGENTSITE_CODE_MEGABYTES", "The memory that one run of Python may use.", parsers.count),
    Variable(
        "AGENTSITE_WEB",
        "`off` takes the tools that [read and search the web](web.md) from every agent.",
        parsers.switch,
    ),
    Variable(
        "AGENTSITE_WEB_NETWORKS",
        "Private addresses or networks that `read_page` may reach, separated by commas.",
        parsers.networks,
    ),
    Variable(
        "AGENTSITE_SEARXNG_URL",
        "The SearXNG that `search_web` asks. It may be a private address.",
        parsers.web_url,
    ),
    Variable(
        "BRAVE_API_KEY", "A key for the Brave Search API, which `search_web` asks where there is no SearXNG."
    ),
    Variable("AGENTSITE_USER_LIMITS", "`off` lifts the next two [limits](usage.md).", parsers.switch),
    Variable("AGENTSITE_TURNS_PER_MINUTE", "How many turns one user may ask for.", parsers.count),
    Variable("AGENTSITE_TURNS_AT_ONCE", "How many of one user's turns run; more wait.", parsers.count),
    Variable(
        "AGENTSITE_WEBHOOK_NETWORKS",
        "Private addresses or networks that [webhooks](webhooks.md) may reach, separated by commas.",
        parsers.networks,
    ),
    Variable(
        "AGENTSITE_PROXIES",
        "How many reverse proxies add to `X-Forwarded-For`. Unset: the header is ignored.",
        parsers.count,
    ),
    Variable(
        "EMAIL_URL",
        "The mail server, as `smtp://`, `smtp+tls://` or `smtp+ssl://`. Unset: no mail.",
        parsers.mail_url,
    ),
    Variable("AGENTSITE_MAIL_FROM", "The sender of mail. Unset: `agentsite@` and the site's host."),
    Variable(
        "AGENTSITE_INBOX_MAIL_MINUTES",
        "How long an item of the [inbox](inbox.md) stays unseen before it is mailed.",
        parsers.count,
    ),
    Variable(
        "AGENTSITE_OIDC_URL",
        "The issuer of an OpenID Connect provider, for [single sign-on](accounts.md).",
        parsers.web_url,
    ),
    Variable("AGENTSITE_OIDC_CLIENT_ID", "The site's client id at that provider."),
    Variable("AGENTSITE_OIDC_CLIENT_SECRET", "The site's client secret at that provider."),
    Variable("AGENTSITE_OIDC_NAME", "What the sign-in page calls that provider.", str, "single sign-on"),
    Variable(
        "AGENTSITE_OIDC_SIGN_UP",
        "`on` gives an account to anybody whom that provider signs in.",
        parsers.switch,
        "off",
    ),
    Variable(
        "AGENTSITE_OIDC_GROUPS_CLAIM",
        "The claim that [fills groups](accounts.md#groups-from-the-provider). Unset: none does.",
    ),
    Variable(
        "AGENTSITE_OIDC_SCOPES",
        "Further scopes to ask that provider for, separated by commas.",
        parsers.names,
    ),
    Variable(
        "AGENTSITE_REQUIRE_TWO_FACTOR",
        "`on` makes two-factor sign-in [compulsory](accounts.md#making-it-compulsory).",
        parsers.switch,
        "off",
    ),
    Variable(
        "AGENTSITE_LOG_LEVEL",
        "`debug`, `info`, `warning` or `error`. The log goes to standard error.",
        parsers.one_of("debug", "info", "warning", "error"),
        "info",
    ),
    Variable("AGENTSITE_DEBUG", "Django's debug pages. Never on a shared site.", parsers.switch, "off"),
)


def load_dotenv(path: Path) -> None:
    """Adds the file's variables to the environment; those already there win."""
    if not path.is_file():
        return
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise ImproperlyConfigured(f"Can't read {path} as UTF-8 text: {error}.") from None
    environ.Env.read_env(io.StringIO("\n".join(line.strip() for line in text.splitlines())))


def read_environment() -> dict[str, Any]:
    load_dotenv(Path.cwd() / ".env")
    return {variable.name: variable.read(os.environ) for variable in VARIABLES}
