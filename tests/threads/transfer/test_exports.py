import json
from email.message import EmailMessage

import pytest

from tests.threads.api.team import AWKWARD
from threads.actions import prompts
from threads.actions.summaries import store_summary
from threads.actions.threads import rename_thread
from threads.models import Message, Thread
from threads.transfer.exports import download


@pytest.fixture
def tree(team):
    """A finished turn with a second answer off the branch, a streaming turn, and a queued prompt."""
    first = team.ask("<b>One</b>", "Uno")
    store_summary(team.thread.id, first.id, "Counting.", "model")
    parts = [{"type": "text", "text": "Eins"}]
    Message.objects.create(
        thread=team.thread, parent_id=first.parent_id, role="assistant", status="complete", parts=parts
    )
    team.ask("Two", "D", "o", finish=False)
    prompts.prompt(team.thread.id, team.editor.user, "Three")
    return team.thread.id


def test_markdown_is_the_active_branch_with_unfinished_text_once(tree):
    assert download(tree, "md").text == (
        "## User\n\n<b>One</b>\n\n## Assistant\n\nUno\n\n## User\n\nTwo\n\n## Assistant\n\nDo\n\n"
    )


def test_json_is_the_whole_tree_with_members_and_summaries(tree):
    export = json.loads(download(tree, "json").content)
    texts = {message["id"]: message["text"] for message in export["messages"]}
    assert (export["format"], export["version"], export["thread"]["id"]) == ("agentsite", 1, str(tree))
    assert [(m["text"], texts.get(m["parent"]), m["position"]) for m in export["messages"]] == [
        ("<b>One</b>", None, 0),
        ("Uno", "<b>One</b>", 1),
        ("Two", "Uno", 2),
        ("Do", "Two", 3),
        ("Eins", "<b>One</b>", None),
        ("Three", None, None),
    ]
    assert [member["role"] for member in export["members"]] == ["owner", "editor", "viewer"]
    assert [(s["text"], texts[s["through"]]) for s in export["summaries"]] == [("Counting.", "Uno")]


def test_an_empty_thread_exports(team):
    assert download(team.thread.id, "md").content == b""
    assert json.loads(download(team.thread.id, "json").content)["messages"] == []


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        *zip(AWKWARD, ["=1+1", "b bold b", "thread", "two lines", "北京 😀", "x"], strict=True),
        ("a\u202egpj.exe", "a gpj.exe"),
        ("😀" * 200, "😀" * 60),
    ],
)
def test_any_title_is_whole_in_the_export_and_harmless_in_the_header(team, title, stem):
    rename_thread(team.thread.id, team.owner.user, title)
    response, header = download(team.thread.id, "json"), EmailMessage()
    header["Content-Disposition"] = response["Content-Disposition"]
    assert (header.get_content_disposition(), header.get_filename()) == ("attachment", f"{stem}.json")
    assert json.loads(response.content)["thread"]["title"] == title


@pytest.mark.parametrize("extension", ["md", "json", "transcript.md"])
def test_a_long_thread_takes_no_query_per_message(team, django_assert_max_num_queries, extension):
    team.fill(1200)
    with django_assert_max_num_queries(5):
        assert "m1199" in download(team.thread.id, extension).text


def test_json_holds_the_agents_work_without_a_providers_signature(team):
    call = {"type": "tool_call", "id": "1", "name": "clock", "arguments": "{}", "approved_by": "editor"}
    facts = {"agent": "law", "plan": [{"text": "Look"}], "compaction": {"text": "Earlier"}}
    mentions = [{"thread": "t", "title": "Other", "summary": "So."}]
    team.fill(1)
    Message.objects.update(parts=[call | {"signature": "opaque"}], mentions=mentions)
    Thread.objects.update(**facts)
    export = json.loads(download(team.thread.id, "json").content)
    assert {name: export["thread"][name] for name in facts} == facts
    assert (export["messages"][0]["parts"], export["messages"][0]["mentions"]) == ([call], mentions)
