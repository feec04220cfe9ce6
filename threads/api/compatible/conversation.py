"""Puts a request's messages, calls and results together as the steps that a thread stores."""

from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of
from sessions_core.parts import ToolCallPart, text_of
from threads.actions.client_history import Said
from threads.actions.texts import clean_text
from threads.api.compatible.fields import Pieces
from threads.conf import conf
from threads.models import Message
from threads.refusals import Invalid

MAX_FILES = 50


class Conversation:
    def __init__(self, source: str) -> None:
        self.source = source
        self.said: list[Said] = []
        self.results: dict[str, str] = {}
        """Those that come first, and so answer the calls of an earlier request."""
        self._system: list[str] = []
        self._open: dict[str, ToolCallPart] = {}
        self._ids: set[str] = set()

    @property
    def system(self) -> str:
        return self._clean("\n\n".join(self._system))

    def say(self, role: str, content: Pieces) -> None:
        text = self._clean(content.text)
        if content.files and role != Message.Role.USER:
            raise Invalid(_("Only a user’s message may hold images or files."), self.source)
        if role == Message.Role.USER:
            self._require_results()
            self.said.append(Said(role, [{"type": "text", "text": text}], content.files))
        elif role != Message.Role.ASSISTANT:
            self._system.append(text)
        elif text.strip():
            parts = self._step().parts
            parts.append({"type": "text", "text": f"\n\n{text}" if text_of(parts) else text})

    def call(self, id: str, name: str, arguments: str) -> None:
        if id in self._open:
            raise Invalid(_("Two tool calls have the id “%s”.") % id, self.source)
        step, unique = self._step(), id
        while unique in self._ids:  # Some servers number their calls anew in each step.
            unique += f"_{len(self._ids)}"
        self._ids.add(unique)
        self._open[id] = {
            "type": "tool_call",
            "id": unique,
            "name": name,
            "arguments": self._clean(arguments),
        }
        step.parts.append(self._open[id])

    def result(self, id: str, content: Pieces) -> None:
        if content.files:
            raise Invalid(_("A tool’s result must be text."), self.source)
        if call := self._open.pop(id, None):
            self.said[-1].parts.append(result_of(call, self._clean(content.text)))
        elif self.said or id in self.results:
            raise Invalid(_("No tool call with the id “%s” waits for a result.") % id, self.source)
        else:
            self.results[id] = self._clean(content.text)

    def close(self) -> None:
        self._require_results()
        if self.said and self.said[-1].is_blank:
            raise Invalid(_("The last message must not be blank."), self.source)
        if not (
            self.said[-1].role == Message.Role.USER or self._has_results() if self.said else self.results
        ):
            raise Invalid(_("The last message must be the user’s, or a tool’s result."), self.source)
        if sum(len(said.files) for said in self.said) > MAX_FILES:
            raise Invalid(_("A request takes at most %d images and files.") % MAX_FILES, self.source)
        self.said = [said for said in self.said if not said.is_blank]

    def _step(self) -> Said:
        if not self.said or self.said[-1].role == Message.Role.USER or self._has_results():
            self._require_results()
            self.said.append(Said("assistant", []))
        return self.said[-1]

    def _has_results(self) -> bool:
        return self.said[-1].parts[-1]["type"] == "tool_result"

    def _require_results(self) -> None:
        if self._open:
            raise Invalid(_("The tool call “%s” has no result.") % next(iter(self._open)), self.source)

    def _clean(self, text: str) -> str:
        return clean_text(text, self.source, conf.AGENTSITE_PROMPT_CHARACTERS, blank=True)
