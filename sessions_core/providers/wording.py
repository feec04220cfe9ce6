"""Turns a fault into a sentence for people, which names what to check and holds no secret."""

import re
from urllib.parse import quote, unquote, urlsplit

from sessions_core.model import ContextExceededError, ModelError, Notice
from sessions_core.providers.faults import RETRIES, Fault
from sessions_core.providers.spec import ModelSpec
from sessions_core.secrecy import secrets_among
from sessions_core.text import storable

LONGEST_QUOTE = 300


def retry_notice(fault: Fault, retry: int, pause: float) -> Notice:
    if fault.kind == "unreachable":
        cause = "The model's server can't be reached"
    elif fault.is_malformed_call:
        cause = "The model wrote a tool call that can't be read"
    elif fault.status == 429:
        cause = "The model is rate limited"
    else:
        cause = f"The model's server failed ({fault.status})" if fault.status else "The model's server failed"
    when = f" in {pause:.0f} s" if pause >= 1 else ""
    return Notice(f"{cause}. Trying again{when} ({retry} of {RETRIES}).")


def no_images(spec: ModelSpec) -> ModelError:
    return ModelError("model_no_images", f"{spec} can't read images. Ask without one, or use another model.")


def explain(fault: Fault, spec: ModelSpec) -> ModelError:
    if fault.refuses_key:
        # The server's words are left out: some echo a part of the key, which no search would find.
        problem = "refused the key" if spec.api_key else "needs a key"
        return ModelError("model_key", f"{spec} {problem} ({fault.status}). Check {spec.key_hint}.")
    if fault.refuses_images:
        return no_images(spec)
    said = quote_of(fault.said, spec)
    if fault.is_overflow and fault.status != 413:
        return ContextExceededError(f"The conversation is too long for {spec}.{said}")
    code, sentence = _diagnose(fault, spec)
    return ModelError(code, sentence + said)


def _diagnose(fault: Fault, spec: ModelSpec) -> tuple[str, str]:
    address = spec.url_hint if spec.base_url else "this machine's connection to the internet"
    name = f"{spec.name_hint} and {spec.url_hint}" if spec.base_url else spec.name_hint
    wait_longer = f" To wait longer, raise {spec.silence_hint}." if spec.silence_hint else ""
    if fault.is_malformed_call:
        return (
            "model_error",
            f"{spec} kept writing tool calls that can't be read. Retry, or use another model.",
        )
    match fault.kind, fault.status:
        case "unreachable", _:
            return "model_unreachable", f"The server of {spec} can't be reached. Check {address}."
        case "connect_timeout", _:
            return "model_unreachable", f"Connecting to the server of {spec} timed out. Check {address}."
        case "silent", _:
            return "model_silent", f"{spec} went silent, so the request was given up.{wait_longer}"
        case "cut", _:
            return "model_cut_off", f"The answer from {spec} was cut off before its end."
        case "garbled", _:
            return "model_error", f"The answer from {spec} can't be read. Check {address}."
        case _, 404:
            return "model_not_found", f"{spec} was not found (404). Check {name}."
        case _, 413:
            return "model_too_large", f"The request is too large for {spec} (413). Lower {spec.context_hint}."
        case _, 429:
            return "model_busy", f"{spec} is rate limited or out of quota (429). Try again later."
        case "reported", _:
            return "model_error", f"{spec} failed while answering."
        case _, status if status >= 500:
            return "model_busy", f"The server of {spec} failed ({status}). Try again later."
        case _, status if status < 400:
            return "model_not_found", f"The server of {spec} redirects elsewhere ({status}). Check {address}."
    return "model_error", f"{spec} refused the request ({fault.status})."


def quote_of(said: str, spec: ModelSpec) -> str:
    """A server's own words, shortened and without our secrets, to follow a sentence."""
    url = urlsplit(spec.base_url)
    secrets = {spec.api_key, url.password or "", url.query, *secrets_among(spec.query.items())}
    spellings = {spelling for s in secrets if s for spelling in (s, quote(s, safe=""), unquote(s))}
    for secret in sorted(spellings, key=len, reverse=True):
        # A stand-in key such as "x" must not blank out that letter in every word.
        pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        said = re.sub(pattern, "[hidden]", said)
    said = " ".join(storable(said).split())
    if len(said) > LONGEST_QUOTE:
        said = said[:LONGEST_QUOTE] + "…"
    return f" Details: {said}" if said else ""
