"""Reads a `schema`, and perhaps an answer's `text`, from stdin. Writes their `problems`, or the `output`."""

import json
import math
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

CPU_SECONDS = 3
MEMORY_BYTES = 2**30
MOST_PROBLEMS = 5
PROBLEM_CHARACTERS = 300
MAX_DEPTH = 100
FORMATS = ("date", "email", "ipv4", "ipv6", "uuid")
"""The others need packages that only some installations have."""

_SAMPLES: tuple[Any, ...] = (None, 0, "", [], {})
_FENCED = re.compile(r"```(?:json)?\s(.*)```", re.S | re.I)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def schema_problems(schema: dict[str, Any]) -> Iterator[str]:
    draft = schema.get("$schema")
    if "$schema" in schema and not (isinstance(draft, str) and validator_for(schema, default=None)):  # type: ignore[arg-type]
        yield "Its $schema names no known draft. Leave it out to use 2020-12."
        return
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
        root = Resource.from_contents(schema, DRAFT202012)
        yield from _loose_references(root, Registry().resolver_with_root(root))
        for value in _SAMPLES:
            with suppress(Unresolvable):
                list(_validator(schema).iter_errors(value))
    except SchemaError as error:
        yield _described(error)
    except RecursionError:
        yield "It refers to itself without end."


def judged(schema: dict[str, Any], text: str) -> dict[str, Any]:
    fenced = _FENCED.fullmatch(text.strip())
    try:
        output = json.loads(fenced[1] if fenced else text)
        _require_storable(output)
    except (ValueError, RecursionError) as error:
        return {"problems": [f"It is not valid JSON: {error}."]}
    errors = islice(_validator(schema).iter_errors(output), MOST_PROBLEMS)
    problems = [_described(best_match([error]) or error) for error in errors]
    return {"problems": problems} if problems else {"problems": [], "output": output}


def _validator(schema: dict[str, Any]) -> Validator:
    """Without a registry of our own, `jsonschema` would fetch a `$ref` from the network or a file."""
    draft = validator_for(schema, Draft202012Validator)
    return draft(schema, registry=Registry(), format_checker=FormatChecker(FORMATS))


def _loose_references(part: Resource[Any], resolver: Any) -> Iterator[str]:
    for keyword in ("$ref", "$dynamicRef") if isinstance(part.contents, dict) else ():
        if keyword in part.contents and not _leads_to_a_schema(part.contents[keyword], resolver):
            target = json.dumps(part.contents[keyword])[:PROBLEM_CHARACTERS]
            yield f"The {keyword} {target} names no part of this schema, and nothing else is fetched."
    for inner in part.subresources():
        yield from _loose_references(inner, resolver.in_subresource(inner))


def _leads_to_a_schema(reference: str, resolver: Any) -> bool:
    try:
        return isinstance(resolver.lookup(reference).contents, dict | bool)
    except (Unresolvable, ValueError):
        return False


def _require_storable(value: Any, depth: int = 0) -> None:
    """What both databases and every frame can hold."""
    if depth > MAX_DEPTH:
        raise ValueError(f"it nests more than {MAX_DEPTH} deep")
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise ValueError("a string holds NUL or half of a surrogate pair")
    # PostgreSQL gives a large float back as a whole number.
    if isinstance(value, int | float) and not (abs(value) < 2**63 and math.isfinite(value)):
        raise ValueError("a number is out of range")
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_storable(item, depth + 1)


def _described(error: ValidationError | SchemaError) -> str:
    """A message begins with the value, however long, and ends with the rule."""
    text, half = f"At {error.json_path}: {error.message}.", PROBLEM_CHARACTERS // 2
    return text if len(text) <= PROBLEM_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def main() -> None:
    for limit, most in ((resource.RLIMIT_CPU, CPU_SECONDS), (resource.RLIMIT_AS, MEMORY_BYTES)):
        with suppress(ValueError, OSError):  # It is lower already, or this system has no such limit.
            resource.setrlimit(limit, (most, most))
    asked = json.load(sys.stdin.buffer)
    if "text" in asked:
        json.dump(judged(asked["schema"], asked["text"]), sys.stdout)
    else:
        json.dump({"problems": list(islice(schema_problems(asked["schema"]), MOST_PROBLEMS))}, sys.stdout)


if __name__ == "__main__":
    main()
