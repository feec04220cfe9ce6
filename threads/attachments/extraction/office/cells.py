"""A spreadsheet's values as it shows them. Dates are written in ISO 8601, which can't be misread."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])+")
_TOKEN = re.compile(rf"({_LITERAL})|([#0?][#0?,.]*|\.[#0?]+)|(.)")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, pattern: str = "General") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, pattern)
    if isinstance(value, datetime):
        return (
            value.date().isoformat() if value.time() == time() else f"{value:%Y-%m-%d} {shown(value.time())}"
        )
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value.isoformat() if isinstance(value, date) else "" if value is None else str(value)


def _number(value: float, pattern: str) -> str:
    """Fractions, powers of ten, scaling and conditions give the number in full."""
    sections = _SECTION.findall(pattern) or [""]
    has_own_sign = value < 0 and len(sections) > 1
    tokens = _TOKEN.findall(sections[has_own_sign])
    digits = [run for _, run, _ in tokens if run]
    is_code = len(digits) > 1 and set("".join(digits)) == {"0"} and "E" not in pattern.upper()
    if is_code and value >= 0 and value % 1 == 0:
        return _code(int(value), tokens)
    if len(digits) != 1 or digits[0].endswith(",") or re.search(r"\[[<>=]", pattern):
        return f"{value:.15g}"
    whole, _, fraction = digits[0].partition(".")
    number = abs(Decimal(f"{value:.15g}")) * 100 ** sum(sign == "%" for _, _, sign in tokens)
    rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-len(fraction)))
    before, _, after = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    written = before.zfill(whole.count("0")) + f".{after}" * bool(after)
    text = "".join(written if run else sign or _literal(literal) for literal, run, sign in tokens).strip()
    # A colour alone would not say that it is negative.
    is_marked = has_own_sign and re.search(r"^\D*[-−(]|-$", text)
    return f"-{text}" if value < 0 and not is_marked else text


def _code(number: int, tokens: list[tuple[str, str, str]]) -> str:
    """Such as a postcode, `00000-0000`."""
    width = sum(len(run) for _, run, _ in tokens)
    if len(digits := str(number).zfill(width)) > width:
        return digits
    left = iter(digits)
    return "".join(
        "".join(islice(left, len(run))) if run else sign or _literal(literal) for literal, run, sign in tokens
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return token[1:-1] if token[0] == '"' else token[1] if token[0] == "\\" else ""
