from sessions_core.tools import tool


@tool
def read_page() -> str:
    """Gives 5 KB of text."""
    return " ".join(f"line{number:05}" for number in range(500))
