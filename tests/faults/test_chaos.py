import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.chaos.audit import Report
from tests.faults.chaos.model import script

WHOLE = "".join(script(7))


def message(role, text, status="complete", id="a"):
    parts = [{"type": "text", "text": text}]
    return {"id": id, "role": role, "text": text, "parts": parts, "status": status, "attachments": []}


def answer(*parts):
    return [{"id": "a", "role": "assistant", "parts": parts}]


def result(id, **fields):
    return {"type": "tool_result", "id": id, "name": "do", "content": "Done", "is_error": False} | fields


@pytest.mark.timeout(300)
def test_a_short_seeded_run_loses_nothing():
    command = [sys.executable, "-m", "tests.faults.chaos", "--kills", "4", "--seed", "1"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    figures = dict(line.split(": ") for line in run.stdout.splitlines() if ": " in line)
    assert (figures["characters lost"], figures["threads stranded"]) == ("0", "0")
    assert int(figures["characters seen"]) > 0


@pytest.mark.parametrize(("kept", "lost"), [("Hello there", 0), ("Hel", 2), ("Hallo", 4), (None, 5)])
def test_the_audit_counts_what_was_shown_and_is_not_stored(kept, lost):
    report = Report()
    report.check_seen(
        {("a", 0): [{"type": "text", "text": "Hello"}]}, [message("assistant", kept)] if kept else []
    )
    assert (report.totals["characters lost"], bool(report.problems)) == (lost, bool(lost))


@pytest.mark.parametrize(("kept", "lost"), [([result("1")], 0), ([result("1", content="")], 1), ([], 1)])
def test_the_audit_counts_results_that_were_shown_and_are_not_stored(kept, lost):
    report = Report()
    report.check_seen({("a", 0): [result("1")]}, answer(*kept))
    assert report.totals["calls and results lost"] == lost


@pytest.mark.parametrize(("calls", "approved", "wrong"), [("12", "2", 0), ("12", "", 1), ("22", "2", 1)])
def test_the_audit_wants_an_approval_for_each_deed_that_is_done_again(calls, approved, wrong):
    report = Report()
    stored = answer(result("1", is_error=True, cut_off=True), result("2"))
    report.check_deeds([(call, "the deed") for call in calls], set(approved), stored)
    assert len(report.problems) == wrong


@pytest.mark.parametrize(("stored", "wrong"), [("01", 0), ("012", 0), ("0", 1), ("10", 1), ("011", 1)])
def test_the_audit_wants_each_prompt_once_and_in_order(stored, wrong):
    report = Report()
    accepted = [("0", "Prompt 0", []), ("1", "Prompt 1", [])]
    report.check_prompts(accepted, "Prompt 2", [message("user", f"Prompt {n}", id=n) for n in stored])
    assert len(report.problems) == wrong


@pytest.mark.parametrize(
    ("answers", "wrong"),
    [
        ([(WHOLE[:20], "interrupted"), (WHOLE, "complete")], 0),
        ([], 1),
        ([(WHOLE, "complete")] * 2, 1),
        ([(WHOLE[:20], "complete")], 1),
        ([(WHOLE[:20], "interrupted")], 1),
        ([(WHOLE[:20] * 2, "interrupted"), (WHOLE, "complete")], 1),
    ],
)
def test_the_audit_wants_one_whole_answer_to_each_prompt(answers, wrong):
    report = Report()
    report.check_answers([message("user", "Hi"), *(message("assistant", *each) for each in answers)])
    assert len(report.problems) == wrong
