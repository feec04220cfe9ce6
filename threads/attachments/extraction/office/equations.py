"""Office's equations on one line: `(a+b)/2`, `x^2`, `√(x)`."""

from threads.attachments.extraction.office.marks import grouped
from threads.attachments.extraction.office.package import Element, attribute, child, name_of


def linear(element: Element | None) -> str:
    if element is None or (name := name_of(element)).endswith("Pr") or name == "del":
        return ""

    def part(key: str) -> str:
        return linear(child(element, key))

    def script(sign: str, key: str) -> str:
        return f"{sign}{grouped(text)}" if (text := part(key)) else ""

    def setting(key: str, default: str) -> str:
        return attribute(child(element, f"{name}Pr", key), default=default)

    def joined(separator: str, key: str = "e") -> str:
        return separator.join(map(linear, element.iterchildren(f"{{*}}{key}")))

    match name:
        case "t":
            return str(element.text or "")
        case "f":
            sign = " choose " if setting("type", "") == "noBar" else "/"
            return f"({grouped(part('num'))}{sign}{grouped(part('den'))})"
        case "sSup" | "sSub" | "sSubSup":
            return f"{part('e')}{script('_', 'sub')}{script('^', 'sup')} "
        case "sPre":
            return f"{script('_', 'sub')}{script('^', 'sup')} {part('e')}"
        case "limLow" | "limUpp":
            return f"{part('e')}{script('_' if name == 'limLow' else '^', 'lim')} "
        case "rad":
            return f"root({part('deg')}, {part('e')})" if part("deg") else f"√({part('e')})"
        case "nary":
            return f"{setting('chr', '∫')}{script('_', 'sub')}{script('^', 'sup')} {part('e')}"
        case "d":
            return f"{setting('begChr', '(')}{joined(setting('sepChr', '|'))}{setting('endChr', ')')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc" | "bar":
            return grouped(part("e")) + setting("chr", "\u0302" if name == "acc" else "\u0305")
        case "m":
            return f"[{joined('; ', 'mr')}]"
        case "mr" | "eqArr":
            return joined(", " if name == "mr" else "; ")
    return "".join(map(linear, element))
