"""Keeps in plain text the meaning that a document gives by formatting or by a font."""

from string import ascii_lowercase, ascii_uppercase

RAISED = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
UNCHANGED_WHEN_RAISED = ("st", "nd", "rd", "th", "®", "™", "©", "*")

_SYMBOL = {
    **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"},
    **dict(zip(ascii_lowercase.encode(), "αβχδεφγηιϕκλµνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(ascii_uppercase.encode(), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip(b'"$*-@^~', "∀∃∗−≅⊥∼", strict=True)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xC4)),
    0xF2: "∫",
}
_WINGDINGS = dict(
    zip(
        b" \x6c\x6e\x6f\x71\x78\x9f\xa7\xa8\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfeJL",
        " ●■☐☐☒•▪☐➢←→→✗✓☒☑☺☹",
        strict=True,
    )
)
_WINGDINGS_2 = dict(zip(b" OPQRST\xa3", " ✗✓☒☑☒☒☐", strict=True))
SYMBOL_FONTS = {
    "Symbol": _SYMBOL,
    "Wingdings": _WINGDINGS,
    "Wingdings 2": _WINGDINGS_2,
    "Wingdings 3": {},
    "Webdings": {},
}


def in_font(text: str, font: str) -> str:
    """A sign that isn't known becomes U+FFFD."""
    signs = SYMBOL_FONTS.get(font, {})
    return "".join(signs.get(ord(c) & 0xFF, "\ufffd") if ord(c) >> 8 in (0, 0xF0) else c for c in text)


def styled(text: str, *, struck: bool = False, raised: bool = False, lowered: bool = False) -> str:
    if not text.strip():
        return text
    if raised and text.strip() not in UNCHANGED_WHEN_RAISED:
        text = _shifted(text, RAISED, "^")
    elif lowered:
        text = _shifted(text, LOWERED, "_")
    return f"~~{text}~~" if struck else text


def grouped(text: str) -> str:
    return text if len(text) < 2 or text.isdecimal() else f"({text})"


def _shifted(text: str, letters: dict[int, int], sign: str) -> str:
    return text.translate(letters) if all(ord(c) in letters for c in text) else f"{sign}({text})"
