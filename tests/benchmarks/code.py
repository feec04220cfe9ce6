"""`run_python` on a new site. Each time runs from the prompt until a tab has the call's result."""

import json
import statistics
import tempfile
import time

from tests.benchmarks.figures import Figure
from tests.benchmarks.paced_model import calling
from tests.benchmarks.servers import paced_model
from tests.support.client import PATIENCE, next_frame
from tests.support.server import Site

RUNS = 21
CHART = "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9])\nplt.show()"


def code(options):
    with (
        paced_model() as model,
        tempfile.TemporaryDirectory() as folder,
        Site(folder, model, AGENTSITE_CODE="on") as site,
    ):
        user = site.create_user()
        user.prompt(thread := user.new_thread(title="Loads the model's client"), "1")
        user.wait_idle(thread)
        yield Figure("the first chart after a start", _time(user, CHART, 1), "ms", limit=3000)
        times = [_time(user, "print(1)", 0) for _ in range(RUNS)]
        yield Figure("print(1), median", statistics.median(times), "ms", limit=300)


def _time(user, code, files):
    thread, text = user.new_thread(title="Code"), calling("run_python", {"code": code}, 1)
    with user.socket() as socket:
        socket.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(socket, "snapshot")
        began = time.monotonic()
        socket.send(json.dumps({"type": "prompt", "thread": thread, "text": text}))
        while '"tool_result"' not in socket.recv(PATIENCE):
            pass
        took = time.monotonic() - began
    [result] = (part for part in user.wait_idle(thread)[-1]["parts"] if part["type"] == "tool_result")
    assert (result["is_error"], len(result.get("files", ()))) == (False, files), result
    return 1000 * took
