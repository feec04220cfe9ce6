import logging

from sessions_core.pool import MOST_WAITING, LineFull
from sessions_core.sandbox.runs import SandboxFault
from sessions_core.seats import asker
from sessions_core.tools import ToolError, ToolResult, from_function
from threads.code.inputs import free_name, inputs_of
from threads.code.state import findings, sandbox, test_sandbox
from threads.code.telling import told
from threads.runtime.turn_call import TurnCall

logger = logging.getLogger(__name__)

WITH_WAITING_SECONDS = 600
"""The code's own time is limited by the sandbox, and starts when it has a seat."""


async def run_python(code: str, call: TurnCall) -> ToolResult:
    """Run Python to calculate, analyse files, and make charts or documents. It has pandas, numpy, matplotlib,
    openpyxl, python-docx and Pillow, and 60 seconds. There is no network, pip or subprocess.

    The current folder holds this conversation's attachments, whole and by name, and the files that earlier
    calls made. You get what the code prints, and the value of a last expression. Up to 10 files that it
    writes in the current folder are shown to the user, as is a figure after plt.show(); don't link to them.
    Each call is a new process: variables and imports are gone, and only those files stay. Calls made
    together don't see each other's files.
    """
    if findings.fault is None:
        await test_sandbox()
    if findings.fault:
        raise ToolError("Code can't run on this server. Its admin pages say why.")
    box, inputs = sandbox(), await call.lanes.tools(inputs_of, call.thread_id)
    try:
        outcome = await box.run(asker.get().person, code, inputs.given)
    except LineFull:
        raise ToolError(f"At most {MOST_WAITING} of one person's calls may wait to run.") from None
    except SandboxFault as fault:
        logger.error("The sandbox failed in thread %s. %s", call.thread_id, fault)
        raise ToolError("The sandbox failed; the server's log has the cause.") from None
    text = told(outcome.report, inputs, box.limits, call.result_characters)
    if outcome.report["status"] or outcome.report["exceeded"]:
        raise ToolError(text)
    files = {name: content for name, content in outcome.files if "/" not in name}
    for name, content in outcome.files:
        if "/" in name:
            files[free_name(name.replace("/", "_"), files)] = content
    return ToolResult(text, list(files.items()))


# It changes nothing but by its result, so a call that was cut off can be made again.
TOOL = from_function(run_python, seconds=WITH_WAITING_SECONDS, repeatable=True)
