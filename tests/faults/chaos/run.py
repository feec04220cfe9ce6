"""One site's run. The seed fixes the faults and their delays; what each one hits is up to the scheduler."""

import random
import signal
import time
from contextlib import ExitStack
from pathlib import Path

from tests.faults.chaos.audit import Report
from tests.faults.chaos.model import KINDS, BusyModel
from tests.faults.chaos.node import Node
from tests.faults.chaos.rounds import Round, eventually
from tests.support.client import Client
from tests.support.server import Site
from threads.runtime.heartbeat import SILENCE

ROUND_KILLS = 25
SPARE_KILLS = 20
"""For the kinds of work that no kill has met by the end."""
FAULTS = {"kill -9 streaming": 24, "kill -9 recovering": 7, "kill -9 starting": 9, "SIGTERM": 1, "freeze": 1}
UPLOADED = "an upload has just been accepted"
COLD_STARTS = 0.02
CREATE_OWNER = """
import json
from agentsite.accounts.models import Token, User
print(json.dumps(Token.issue(User.objects.create(username="owner"))))
"""


class Ledger:
    """What `deeds.py` writes."""

    def __init__(self, path):
        self.path = path
        path.touch()

    def is_running(self, pid):
        steps = [step for process, step, *_ in self._lines() if process == str(pid)]
        return steps.count("began") > steps.count("ended")

    def take(self):
        began = [(call, deed) for _, step, call, deed in self._lines() if step == "began"]
        self.path.write_text("")
        return began

    def _lines(self):
        return map(str.split, self.path.read_text().splitlines())


class Run:
    """`shared` has the settings for PostgreSQL and Redis. With Redis there are two servers."""

    def __init__(self, folder, seed, shared):
        folder.mkdir()
        self._folder, self._shared, self._chance = folder, shared, random.Random(seed)
        self._model, self._ledger, self._total = BusyModel(), Ledger(folder / "ledger"), Report()

    def rounds(self, kills):
        """Yields each one's report."""
        with ExitStack() as stack:
            stack.enter_context(self._model)
            names = "ab" if "REDIS_URL" in self._shared else "a"
            nodes = [stack.enter_context(Node(self._site(name))) for name in names]
            for node in nodes:
                node.launch()
                node.wait_healthy()
            token = nodes[0].evaluate(CREATE_OWNER)
            clients = [Client(node.site.port, "owner", None, token) for node in nodes]
            while self._total.kills < kills:
                yield self._round(nodes, clients, kills)

    def _site(self, name):
        site = Site(
            self._folder / name,
            self._model,
            AGENTSITE_CONTEXT_TOKENS=8000,
            AGENTSITE_DRAIN_SECONDS=0.3,
            AGENTSITE_SECRET_KEY="chaos" * 12,
            AGENTSITE_TOOL_MODULES="tests.faults.chaos.deeds",
            CHAOS_LEDGER=self._ledger.path,
            PYTHONDONTWRITEBYTECODE="",
            PYTHONPATH=Path(__file__).parents[3],
            TMPDIR=self._folder / name / "temporary",
            **self._shared,
        )
        site.settings["OPENAI_API_KEY"] = site.port
        site.settings["TMPDIR"].mkdir()
        site.data_dir.mkdir()
        (self._folder / "uploads").mkdir(exist_ok=True)
        (site.data_dir / "uploads").symlink_to(self._folder / "uploads")
        return site

    def _round(self, nodes, clients, kills):
        report, total = Report(), self._total
        with Round(nodes, clients, self._model.activity, self._chance.randrange(10**6)) as work:
            while report.kills < min(ROUND_KILLS, kills - total.kills):
                [fault] = self._chance.choices(list(FAULTS), list(FAULTS.values()))
                aim = self._chance.choice([*KINDS, UPLOADED]) if self._chance.random() < 0.3 else None
                self._strike(fault, self._chance.choice(nodes), work, report, aim)
            for _ in range(SPARE_KILLS * (total.kills + report.kills >= kills)):
                if missing := [kind for kind in total.unexercised if kind in report.unexercised]:
                    self._strike("kill -9 streaming", self._chance.choice(nodes), work, report, missing[0])
            for node in nodes:
                node.wait_healthy()
            work.audit(report, self._ledger)
        for node in nodes:
            if "Traceback" in (log := node.site.log):
                report.problems.append(
                    f"a server logged {log[max(0, log.index('Traceback') - 200) :][:4000]}"
                )
            (node.site.folder / "server.log").write_text("")
        total.add(report)
        return report

    def _strike(self, fault, node, work, report, aim):
        if fault.startswith("kill") and not node.fresh:
            fault = "kill -9 streaming"
        moment, cold = self._chance.random(), self._chance.random() < COLD_STARTS
        self._wait_for_moment(fault, node, work, moment, aim)
        node.assert_alive()
        report.faults[fault] += 1
        if fault == "freeze":
            node.process.suspend()
            # In a cluster, about half of the freezes last until the other process has taken over.
            time.sleep(moment * (SILENCE.total_seconds() * 2 if "REDIS_URL" in self._shared else 1))
            node.process.resume()
            return
        if fault != "SIGTERM":
            _, kinds = node.end(signal.SIGKILL, lambda: set() if node.fresh else self._under_way(node))
            report.during.update(kinds)
        elif (status := node.end(signal.SIGTERM)[0]) != 0:
            report.problems.append(f"SIGTERM ended a server with status {status}")
        node.launch(cold)

    def _wait_for_moment(self, fault, node, work, moment, aim):
        """`moment`, from 0 to 1, places the fault within its phase. `aim` may name the work to wait for."""
        if fault == "kill -9 starting":
            time.sleep(max(0, node.launched_at + moment * node.start_seconds - time.monotonic()))
            return
        node.wait_healthy()
        if fault == "kill -9 recovering":
            time.sleep(moment * 0.1)
            return
        # By frames and not by the clock, so that a busy machine does as much between kills as an idle one.
        goal, uploads = work.frames + moment * 150, work.uploads
        eventually(lambda: work.frames > goal, 10)
        if aim == UPLOADED:
            eventually(lambda: work.uploads > uploads, 5)
        elif aim:
            eventually(lambda: aim in self._under_way(node), 5)
        time.sleep(moment * 1000 % 1 * 0.03)

    def _under_way(self, node):
        tools = {"tool call"} if self._ledger.is_running(node.process.pid) else set()
        return self._model.activity.at(node.site.port) | tools
