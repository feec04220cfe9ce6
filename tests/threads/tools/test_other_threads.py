from uuid import uuid4

import pytest

from sessions_core.tools import Call, ToolError
from tests.support.stored import answering, new_thread, share
from threads.actions.threads import delete_thread
from threads.tools.other_threads import TRANSCRIPT_CHARACTERS, read_thread, search_threads


def refusal(id, call):
    with pytest.raises(ToolError) as refused:
        read_thread(id, call)
    return str(refused.value)


def test_the_tools_reach_only_what_every_member_may_read(owner, ann, thread):
    payroll, call = new_thread(owner, "Payroll"), Call(thread, "owner")
    answering(payroll, owner, "Salaries rise").finish()
    assert search_threads("salaries", call) == f"id: {payroll}\ntitle: Payroll\nexcerpt: Salaries rise"
    assert read_thread(payroll, call) == "title: Payroll\n\n[0] owner: Hi\n\n[1] assistant: Salaries rise"

    share(thread, owner, ann, "viewer")
    assert search_threads("salaries", call) == search_threads("absent", call)
    assert refusal(payroll, call) == refusal(str(uuid4()), call) == refusal("no id", call)

    share(payroll, owner, ann, "viewer")
    assert "Payroll" in search_threads("salaries", call)
    delete_thread(payroll, owner)
    assert refusal(payroll, call) == refusal("no id", call)


def test_a_long_thread_is_read_in_bounded_pieces(owner, thread):
    long, call = new_thread(owner), Call(thread, "owner")
    for number in range(4):
        answering(long, owner, f"answer{number} " + "x " * 10_000).finish()
    latest = read_thread(long, call)
    assert len(latest) < TRANSCRIPT_CHARACTERS + 500
    assert "before=4" in latest
    assert "answer3" in latest
    assert "answer0" in read_thread(long, call, before=4)
