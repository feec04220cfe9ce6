"""Finds out whether code can run here, and prepares for its first run."""

import json
import sys
import tempfile

from sessions_core.extras import CODE
from sessions_core.pool import Work
from sessions_core.sandbox.runs import Sandbox, SandboxFault, completed, environment

WARMING_SECONDS = 300

# Each run tries its walls before the code starts. This adds that the code has what it needs inside them.
TRIAL = """
import importlib.util, zlib
for name in ("pandas", "matplotlib", "docx", "openpyxl"):
    open(importlib.util.find_spec(name).origin).close()
open("proof", "w").close()
"""


def missing() -> str:
    """Why no test is needed to know that it can't, or nothing."""
    if sys.platform != "linux":
        return "The sandbox needs Linux. On another system, use the Docker image."
    return "" if CODE.is_installed else CODE.advice


async def self_test(sandbox: Sandbox) -> str:
    """Why it can't, or nothing."""
    if reason := missing():
        return reason
    try:
        outcome = await sandbox.run(None, TRIAL)
    except SandboxFault as fault:
        return f"The sandbox failed its self-test. {fault}"
    if not outcome.files:
        said = outcome.report["output"].strip().splitlines()
        return f"Python can't work inside the sandbox. {' '.join(said[-2:])}"
    return ""


async def warm_up() -> dict[str, str]:
    """Returns the lists of fonts for `Sandbox`. It may raise `SandboxFault`."""
    command = [sys.executable, "-PS", "-m", f"{__package__}.warming", tempfile.gettempdir()]
    work = Work(command, seconds=WARMING_SECONDS, environment=environment(), folder="/")
    return dict(json.loads(await completed(None, work)))
