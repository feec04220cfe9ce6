"""The manual's links, paths and Python names lead to things that exist."""

import re
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = ("agentsite", "sessions_core", "threads")
FOLDERS = (*PACKAGES, "deploy", "docs", "examples", "scripts", "templates", "tests")
SOURCE_SUFFIXES = (".py", ".js", ".ts", ".css", ".html", ".toml", ".conf", ".service", ".yaml")
# The manifest in an export, and what the reader is told to make.
NOT_IN_THE_SOURCE = {"agentsite.json", "deploy/.env", "threads/locale/"}


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def links(page: Path) -> list[str]:
    targets = re.findall(r"\]\(([^)\s]+)\)", prose(page))
    return [target for target in targets if "://" not in target]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def quoted(pattern: str) -> Iterator[tuple[str, str]]:
    for page in PAGES:
        for text in re.findall(r"`([^`]+)`", prose(page)):
            if re.fullmatch(pattern, text) and text not in NOT_IN_THE_SOURCE:
                yield page.name, text


def test_every_relative_link_leads_to_a_file_and_its_heading():
    broken = []
    for page in PAGES:
        for link in links(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []


def test_the_index_lists_every_page():
    listed = {"README.md", *links(ROOT / "docs/README.md")}
    assert {page.name for page in PAGES} - listed == set()


def test_every_path_that_starts_in_one_of_our_folders_exists():
    # A route such as threads/ID/fork/ is no path.
    paths = list(quoted(rf"({'|'.join(FOLDERS)})/(?!ID\b)[\w./-]*"))
    assert paths
    assert [(page, path) for page, path in paths if not (ROOT / path).exists()] == []


def test_every_source_file_that_is_named_exists():
    files = [*ROOT.iterdir(), *(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.*"))]
    ours = [file.as_posix() for file in files if "node_modules" not in file.parts]
    named = [(page, name) for page, name in quoted(r"\w[\w./-]*") if name.endswith(SOURCE_SUFFIXES)]
    assert named
    assert [(page, name) for page, name in named if not any(file.endswith(f"/{name}") for file in ours)] == []


def test_every_dotted_name_in_our_packages_can_be_imported():
    names = list(quoted(rf"({'|'.join(PACKAGES)})(\.\w+)+(:\w+)?"))
    missing = []
    for page, name in names:
        if not name.endswith(SOURCE_SUFFIXES):
            try:
                resolve_name(name)
            except (ImportError, AttributeError):
                missing.append((page, name))
    assert names
    assert missing == []
