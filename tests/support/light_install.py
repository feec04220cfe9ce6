"""A virtual environment that holds the light wheel and what it asks for, and nothing else.

The libraries are links to those that the tests run on, so nothing is downloaded.
"""

import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = Path(__file__).parents[2] / "packages/agentsite-threads"


def install_light(folder, *also):
    """Returns the environment's Python."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=PROJECT, check=True)
    venv.create(folder, symlinks=True)
    python, [wheel] = folder / "bin/python", folder.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "--python", python, "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-index", "--no-deps", "--no-compile", wheel], check=True)

    [libraries] = folder.glob("lib/*/site-packages")
    [ours] = metadata.distributions(path=[str(libraries)])
    for name in _needed([*ours.requires, *also]):
        library = metadata.distribution(name)
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (libraries / top).exists():
                (libraries / top).symlink_to(library.locate_file(top))
    return python


def _needed(lines):
    """The names of these requirements, of theirs, and so on."""
    seen, pending = set(), [(line, "") for line in lines]
    while pending:
        line, asked_with = pending.pop()
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate({"extra": asked_with}):
            continue
        for extra in {"", *requirement.extras}:
            if (requirement.name, extra) not in seen:
                seen.add((requirement.name, extra))
                pending += [(line, extra) for line in metadata.requires(requirement.name) or []]
    return {name for name, _ in seen}
