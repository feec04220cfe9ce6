from datetime import UTC, datetime

import pytest
from django.test import Client

from threads.actions.threads import rename_thread
from threads.transfer.exports import download

PARTS = [
    {"type": "text", "text": "Let me look."},
    {"type": "tool_call", "id": "1", "name": "clock", "arguments": "{}", "approved_by": "editor"},
    {"type": "tool_result", "id": "1", "name": "clock", "content": "```noon", "is_error": False},
    {"type": "text", "text": "# Noon\n```sh\ndate"},
]


@pytest.fixture
def worked(team):
    team.ask("When?", "Soon")
    messages = team.thread.messages
    messages.update(created_at=datetime(2025, 3, 1, 12, tzinfo=UTC))
    messages.filter(role="user").update(attachments=[{"name": "a_*b*.txt", "size": 8}])
    messages.filter(role="assistant").update(parts=PARTS, model="tiny", status="cancelled")


def test_text_around_a_tool_call_is_apart_for_people_and_whole_in_the_api(team, worked):
    assert download(team.thread.id, "md").text == (
        "## User\n\nWhen?\n\n## Assistant\n\nLet me look.\n\n# Noon\n```sh\ndate\n\n"
    )
    public = Client().get(team.owner.send("POST", f"{team.path}link/").json()["url"]).text
    assert ">Let me look.</p>" in public
    assert "clock" not in public
    exported = team.owner.send("GET", f"{team.path}export.json").json()
    assert exported["messages"][1]["text"] == "Let me look.# Noon\n```sh\ndate"


def test_the_transcript_has_the_title_authors_times_files_and_tool_calls(team, worked, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    rename_thread(team.thread.id, team.owner.user, "<b>Two\nlines")
    title, exported, *blocks = team.viewer.send("GET", f"{team.path}transcript.md").text.split("\n\n")
    assert (title, exported[:11]) == (r"# \<b\>Two lines", "Exported on")
    assert blocks == [
        "## owner · 2025-03-01 13:00 CET",
        "> File: a\\_\\*b\\*.txt (8\N{NO-BREAK SPACE}bytes)",
        "When?",
        "## Assistant (tiny) · 2025-03-01 13:00 CET",
        "Let me look.",
        "**Call to clock, approved by editor**",
        "```\n{}\n```",
        "**Result of clock**",
        "````\n```noon\n````",
        "# Noon\n```sh\ndate\n```",
        "> This answer is not complete (cancelled).\n",
    ]
