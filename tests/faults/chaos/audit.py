"""Compares what was accepted and shown with what is stored."""

import re
from collections import Counter
from dataclasses import dataclass, field

ANSWERED = re.compile(r"i{0,2}c|iii")
"""The answers to one prompt, by the initials of their statuses: it is continued twice at most."""


def script(number):
    """The pieces of the model's answer with this number."""
    return [f"Answer {number}:", *(f" {number}é{word}" for word in range(10 + number * 7 % 30))]


@dataclass
class Report:
    faults: Counter = field(default_factory=Counter)
    problems: list = field(default_factory=list)
    prompts: int = 0
    interrupted: int = 0
    seen: int = 0
    lost: int = 0
    stranded: int = 0

    def check_prompts(self, accepted, stored):
        """One more may be stored than was accepted: the last, if its reply was cut off."""
        self.prompts += len(accepted)
        prompts = [(message["id"], message["text"]) for message in stored if message["role"] == "user"]
        unconfirmed = [text for _, text in prompts[len(accepted) :]]
        if prompts[: len(accepted)] != accepted or unconfirmed not in ([], [f"Prompt {len(accepted)}"]):
            self.problems.append(f"accepted {accepted}, but stored {prompts}")

    def check_answers(self, stored):
        initials = "".join(m["status"][0] if m["role"] == "assistant" else " " for m in stored)
        self.interrupted += initials.count("i")
        if not all(map(ANSWERED.fullmatch, initials.split(" ")[1:])):
            self.problems.append(f"a prompt was not answered once: {initials!r}")
        for message in stored:
            text, complete = message["text"], message["status"] == "complete"
            if message["role"] == "assistant" and (text or complete):
                number = re.match(r"Answer (\d+):", text)
                whole = "".join(script(int(number[1]))) if number else None
                if not whole or not whole.startswith(text) or (complete and text != whole):
                    self.problems.append(f"the model never said {text!r}")

    def check_seen(self, seen, stored):
        texts = {message["id"]: message["text"] for message in stored}
        for message_id, versions in seen.items():
            kept = texts.get(message_id, "")
            self.seen += max(map(len, versions))
            if lost := max(len(text) - _kept_length(text, kept) for text in versions):
                self.lost += lost
                self.problems.append(f"shown {versions}, but stored {kept!r}")

    def check_converged(self, shown, stored):
        if not shown or shown != stored[-len(shown) :]:
            self.problems.append(f"a viewer ended on {shown[-1:]}, and the store on {stored[-1:]}")

    def __str__(self):
        faults = ", ".join(f"{count} {name}" for name, count in sorted(self.faults.items()))
        return "\n".join(
            [
                *(f"PROBLEM: {problem}" for problem in self.problems),
                f"faults {'made' if self.problems else 'survived'}: {self.faults.total()} ({faults})",
                f"prompts accepted: {self.prompts}",
                f"answers interrupted: {self.interrupted}",
                f"characters seen: {self.seen}",
                f"characters lost: {self.lost}",
                f"threads stranded: {self.stranded}",
            ]
        )


def _kept_length(shown, stored):
    return next((at for at, character in enumerate(shown) if stored[at : at + 1] != character), len(shown))
