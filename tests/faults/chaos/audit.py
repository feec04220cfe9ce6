"""Compares what was accepted, shown and done with what is stored."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tests.faults.chaos.model import KINDS, script

INITIALS = {"complete": "c", "interrupted": "i", "cancelled": "x"}
ANSWERED = re.compile(r"i{0,2}c|iii")
"""The answers to one prompt: it is continued twice at most."""
HELPED = re.compile(r"i{0,2}[cx]|iii")
"""A subagent is also stopped when its parent gives up."""
TOTALS = (
    "prompts accepted",
    "uploads accepted",
    "subagents",
    "answers interrupted",
    "deeds done",
    "deeds done again with approval",
    "characters seen",
    "calls and results seen",
    "characters lost",
    "calls and results lost",
    "uploads lost",
    "deeds done again unasked",
    "threads stranded",
    "files left",
    "processes left",
)


def is_kept(shown, stored):
    """A part may gain text or fields. Only its link to a subagent may move, to the answer that goes on."""
    return all(
        stored.get(name, "").startswith(value) if name == "text" else stored.get(name) == value
        for name, value in shown.items()
        if name != "child"
    )


@dataclass
class Report:
    faults: Counter = field(default_factory=Counter)
    during: Counter = field(default_factory=Counter)
    totals: Counter = field(default_factory=Counter)
    problems: list = field(default_factory=list)

    @property
    def kills(self):
        return sum(count for fault, count in self.faults.items() if fault.startswith("kill"))

    @property
    def unexercised(self):
        return [kind for kind in KINDS if not self.during[kind]]

    def add(self, other):
        self.faults += other.faults
        self.during += other.during
        self.totals += other.totals
        self.problems += other.problems

    def fail(self, total, problem, count=1):
        self.totals[total] += count
        self.problems.append(problem)

    def check_prompts(self, accepted, in_doubt, stored):
        """One more may be stored than was accepted: the one whose reply was cut off."""
        self.totals["prompts accepted"] += len(accepted)
        prompts = [
            (message["id"], message["text"], [file["id"] for file in message["attachments"]])
            for message in stored
            if message["role"] == "user"
        ]
        unconfirmed = [text for _, text, _ in prompts[len(accepted) :]]
        if prompts[: len(accepted)] != accepted or unconfirmed not in ([], [in_doubt]):
            self.problems.append(f"accepted {accepted}, but stored {prompts}")

    def check_answers(self, stored, pattern=ANSWERED):
        initials = "".join(
            INITIALS.get(m["status"], "?") if m["role"] == "assistant" else " " for m in stored
        )
        self.totals["answers interrupted"] += initials.count("i")
        if not all(map(pattern.fullmatch, initials.split(" ")[1:])):
            errors = [message["error"] for message in stored if message["status"] == "failed"]
            self.problems.append(f"a prompt was not answered once: {initials!r} {errors}")
        for message in stored:
            if message["role"] == "assistant":
                self._check_parts(message["parts"], message["status"] == "complete")

    def _check_parts(self, parts, complete):
        for place, part in enumerate(parts, 1):
            if part["type"] == "text":
                number = re.match(r"Answer (\d+):", text := part["text"])
                whole = "".join(script(int(number[1]))) if number else ""
                if not whole.startswith(text) or (text != whole and (complete or place < len(parts))):
                    self.problems.append(f"the model never said {text!r}")
        calls, results = (
            sorted(p["id"] for p in parts if p["type"] == t) for t in ("tool_call", "tool_result")
        )
        if calls != results or (complete and not parts):
            self.problems.append(f"an answer is not whole: {parts}")

    def check_seen(self, seen, stored):
        parts = {(m["id"], place): part for m in stored for place, part in enumerate(m["parts"])}
        answers = {message["id"] for message in stored if message["role"] == "assistant"}
        for (message, place), forms in seen.items():
            kept = parts.get((message, place), {})
            problem = f"shown {forms}, but stored {kept}"
            if "text" not in forms[0]:
                self.totals["calls and results seen"] += 1
                if not all(is_kept(form, kept) for form in forms):
                    self.fail("calls and results lost", problem)
                continue
            texts = [form["text"] for form in forms]
            self.totals["characters seen"] += max(map(len, texts)) * (message in answers)
            if lost := max(len(t) - _kept_length(t, kept.get("text", "")) for t in texts):
                self.fail("characters lost", problem, lost)

    def check_deeds(self, began, approved, stored):
        """`began` has the call and the deed of each run of the tool, in order."""
        parts = [part for message in stored for part in message["parts"]]
        results = {p["id"]: p for p in parts if p["type"] == "tool_result" and p["name"] == "do"}
        calls, deeds = set(), set()
        for call, deed in began:
            self.totals["deeds done"] += 1
            if call in calls or (deed in deeds and call not in approved):
                self.fail("deeds done again unasked", f"{deed} was done again by {call}, unasked")
            elif deed in deeds:
                self.totals["deeds done again with approval"] += 1
            result = results.get(call)
            if not result or (result["is_error"] and not result.get("cut_off")):
                self.problems.append(f"{deed} was done, but its result is {result}")
            calls.add(call)
            deeds.add(deed)
        if untrue := [r for call, r in results.items() if not r["is_error"] and call not in calls]:
            self.problems.append(f"never done, but stored: {untrue}")

    def check_converged(self, shown, stored):
        if shown != stored[-len(shown) :]:
            pairs = zip(reversed(shown), reversed(stored), strict=False)
            first = next((pair for pair in pairs if pair[0] != pair[1]), (shown, stored))
            self.problems.append(f"a viewer ended on {first[0]}, and the store on {first[1]}")

    def __str__(self):
        faults = ", ".join(f"{count} {name}" for name, count in sorted(self.faults.items()))
        return "\n".join(
            [
                f"faults {'made' if self.problems else 'survived'}: {self.faults.total()} ({faults})",
                *(f"kills during {kind}: {self.during[kind]}" for kind in KINDS),
                *(f"{name}: {self.totals[name]}" for name in TOTALS),
                f"problems: {len(self.problems)}",
            ]
        )


def _kept_length(shown, stored):
    return next((at for at, character in enumerate(shown) if stored[at : at + 1] != character), len(shown))
