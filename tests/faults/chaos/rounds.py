"""One round: new threads are kept busy through some faults, then left to settle, then audited."""

from contextlib import suppress
from pathlib import Path

from agentsite.scratch import MARK
from tests.faults.chaos.audit import ANSWERED, HELPED
from tests.faults.chaos.node import lives
from tests.faults.chaos.people import Approver, Prompter, Watcher
from tests.support.client import wait_for

ORDERS = ("Talk", "Loop", "Delegate", "Fill", "Read")
SETTLE_SECONDS = 60
LASTING = ("agentsite.sqlite3*", "*.lock", "secret_key", "static/*/**/*")
"""In a data folder, besides the uploads that have a row and the locks that the running server holds."""
STORED = """
import json
from threads.attachments.models import Attachment
from threads.models import Turn
files = [name for pair in Attachment.objects.values_list("file", "extract") for name in pair if name]
unfinished = Turn.objects.exclude(status="finished").values_list("thread_id", flat=True)
print(json.dumps({"files": files, "unfinished": list(map(str, set(unfinished)))}))
"""


def eventually(condition, seconds=SETTLE_SECONDS):
    """The audit tells what never came."""
    with suppress(AssertionError):
        wait_for(condition, "", seconds)


class Round:
    def __init__(self, nodes, clients, activity, seed):
        self._nodes, self._user = nodes, clients[0]
        threads = [self._user.new_thread(title=order) for order in ORDERS]
        self._watchers = [Watcher(clients, seed + lean, threads, lean=lean) for lean in (False, True)]
        viewers = self._watchers[0].viewers
        self._prompters = [
            Prompter(clients, f"{seed} {order}", thread, order, viewers[thread], activity)
            for thread, order in zip(threads, ORDERS, strict=True)
        ]
        self._approver = Approver(clients, seed, self._watchers[1])
        self._workers = [*self._watchers, *self._prompters, self._approver]

    def __enter__(self):
        for worker in self._workers:
            worker.start()
        return self

    def __exit__(self, *error):
        for worker in self._workers:
            worker.stopping.set()

    @property
    def frames(self):
        return sum(watcher.frames for watcher in self._watchers)

    @property
    def uploads(self):
        return sum(len(prompter.uploads) for prompter in self._prompters)

    def audit(self, report, ledger):
        _stop(self._prompters)
        for thread in self._watchers[0].roots:
            eventually(lambda thread=thread: self._status(thread) == "idle")
        stored = {thread: self._messages(thread) for thread in self._watchers[0].roots}
        parts = [part for messages in stored.values() for message in messages for part in message["parts"]]
        children = {part["child"] for part in parts if "child" in part}
        for child in children:
            eventually(lambda child=child: self._status(child) == "idle")
        stored |= {child: self._messages(child) for child in children}
        heads = {thread: self._user.get(f"threads/{thread}/") for thread in stored}
        eventually(lambda: all(_has_seen(watcher, heads) for watcher in self._watchers), 20)
        _stop(self._workers)

        report.totals["subagents"] += len(children)
        rows = self._nodes[0].evaluate(STORED)
        for thread in {*rows["unfinished"], *(id for id, head in heads.items() if head["status"] != "idle")}:
            report.fail("threads stranded", f"thread {thread} is stuck: {heads.get(thread)}")
        for thread, messages in stored.items():
            report.check_answers(messages, HELPED if thread in children else ANSWERED)
        for prompter in self._prompters:
            report.check_prompts(prompter.accepted, prompter.next_text, stored[prompter.thread])
            self._check_uploads(report, prompter.uploads)
        everything = [message for messages in stored.values() for message in messages]
        self._check_viewers(report, stored, everything)
        report.check_deeds(ledger.take(), self._approver.approved, everything)
        self._check_leftovers(report, rows["files"])
        for worker in self._workers:
            report.problems += worker.problems

    def _check_uploads(self, report, uploads):
        report.totals["uploads accepted"] += len(uploads)
        for id, data in uploads.items():
            if self._user.request("GET", f"attachments/{id}/").body != data:
                report.fail("uploads lost", f"the upload {id} is not as it was accepted")

    def _check_viewers(self, report, stored, everything):
        seen = {}
        for watcher in self._watchers:
            for thread, messages in stored.items():
                viewer = watcher.viewers.get(thread)
                report.check_converged(viewer.messages if viewer else [], messages)
            if unlinked := watcher.viewers.keys() - stored.keys():
                report.fail(
                    "calls and results lost", f"subagents were shown, but no call has them: {unlinked}"
                )
            for viewer in watcher.viewers.values():
                for place, forms in viewer.seen.items():
                    seen.setdefault(place, []).extend(forms)
        report.check_seen(seen, everything)

    def _check_leftovers(self, report, uploads):
        for node in self._nodes:
            eventually(lambda node=node: not any(map(lives, node.orphans)) and not _strays(node, uploads), 15)
            for orphan in filter(lives, node.orphans):
                report.fail("processes left", f"a child outlived its server: {orphan.cmdline()}")
                orphan.kill()
            node.orphans.clear()
            for stray in _strays(node, uploads):
                report.fail("files left", f"a file was left: {stray}")
                stray.unlink()

    def _status(self, thread):
        """A viewer's, while it is busy, since asking the server costs more."""
        viewer = self._watchers[0].viewers.get(thread)
        if viewer and viewer.fields.get("status") != "idle":
            return "busy"
        return self._user.get(f"threads/{thread}/")["status"]

    def _messages(self, thread):
        messages, path = [], f"threads/{thread}/messages/"
        while path:
            page = self._user.get(path)
            messages = page["results"] + messages
            path = page["next"] and page["next"].partition("/api/v1/")[2]
        return messages


def _has_seen(watcher, heads):
    return all(id in watcher.viewers and watcher.viewers[id].seq == head["seq"] for id, head in heads.items())


def _strays(node, uploads):
    data, temporary = node.site.data_dir, Path(node.site.settings["TMPDIR"])
    lasting = {path for pattern in LASTING for path in data.glob(pattern)}
    lasting |= {data / "uploads" / name for name in uploads}
    held = (Path(file.path) for file in node.process.open_files())
    lasting |= {path for path in held if path.suffix == ".lock" or path.name == MARK}
    found = {*data.rglob("*"), *(data / "uploads").rglob("*"), *temporary.rglob("*")}
    return [path for path in found - lasting if path.is_file() and not _is_probe(path, temporary)]


def _is_probe(path, temporary):
    """Once in each process, Python's `tempfile` tries its folder by writing four bytes there."""
    return path.parent == temporary and len(path.name) == 8 and path.stat().st_size <= 4


def _stop(workers):
    for worker in workers:
        worker.stopping.set()
    for worker in workers:
        worker.join(SETTLE_SECONDS)
