"""This process's sandbox, and whether it works."""

import logging
import sys
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from sessions_core.agent.results import MAX_FILES
from sessions_core.sandbox.orders import MEGABYTE, Limits
from sessions_core.sandbox.runs import SOURCE, Sandbox, SandboxFault, libraries
from sessions_core.sandbox.self_test import missing, self_test, warm_up
from threads.attachments.storing import upload_limit
from threads.conf import conf
from threads.runtime.chores import SWEEP_SECONDS, Chore

logger = logging.getLogger(__name__)

WARM_AFTER_SECONDS = 15.0


@dataclass
class Findings:
    fault: str | None = None
    """Empty once the self-test has passed, and None until it has ended."""
    font_lists: dict[str, str] = field(default_factory=dict)


findings = Findings()


def why_off() -> str:
    """Empty while it is on. That includes the moment before the self-test ends, for which a call waits."""
    if not conf.AGENTSITE_CODE:
        return _("The setting AGENTSITE_CODE is off.")
    return missing() if findings.fault is None else findings.fault


def sandbox() -> Sandbox:
    file_bytes = upload_limit()[0]
    limits = Limits(
        memory_bytes=conf.AGENTSITE_CODE_MEGABYTES * MEGABYTE,
        files=MAX_FILES,
        file_bytes=file_bytes,
        result_bytes=2 * file_bytes,
    )
    return Sandbox(limits, _hidden(), findings.font_lists)


async def test_sandbox() -> None:
    fault = await self_test(sandbox())
    if fault and fault != findings.fault and not missing():
        logger.warning("The tool run_python is off. %s", fault)
    findings.fault = fault


class Preparing(Chore):
    """Tests the sandbox at the start, and again while it fails. It warms up once the start is well over."""

    seconds = WARM_AFTER_SECONDS
    _is_due = False

    async def step(self) -> None:
        if not conf.AGENTSITE_CODE or findings.font_lists:
            self.seconds = SWEEP_SECONDS
        elif findings.fault != "":
            await test_sandbox()
            self.seconds = SWEEP_SECONDS if findings.fault else WARM_AFTER_SECONDS
        elif self._is_due:
            self.seconds = SWEEP_SECONDS
            try:
                findings.font_lists = await warm_up()
            except SandboxFault as fault:
                logger.warning("Charts will be slow, as their libraries could not be prepared. %s", fault)
        self._is_due = True


def _hidden() -> list[str]:
    """The site's data, secrets and code. An installed package's neighbours are libraries, though."""
    project = sys.modules.get((getattr(settings, "SETTINGS_MODULE", None) or "").partition(".")[0])
    homes = [SOURCE, Path.cwd(), Path(getattr(settings, "BASE_DIR", SOURCE))]
    code = [*homes, getattr(project, "__file__", None), *getattr(project, "__path__", [])]
    data = [conf.AGENTSITE_DATA_DIR, settings.MEDIA_ROOT, *(home / ".env" for home in homes)]
    for database in settings.DATABASES.values():
        if "sqlite" in database["ENGINE"]:
            data += [f"{database['NAME']}{ending}" for ending in ("", "-wal", "-shm", "-journal")]
    paths = [*data, *(path for path in code if str(path) not in libraries())]
    return [str(Path(path).absolute()) for path in paths if path]
