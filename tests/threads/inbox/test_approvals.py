import pytest
from django.contrib.auth.models import Group

from agentsite.accounts.models import User
from tests.threads.inbox.steps import answer, items, kinds, let_time_pass, talk
from tests.threads.runtime.agent import configure
from threads.actions import limits, runs
from threads.inbox.items import BATCH
from threads.inbox.models import ApprovalRecord, InboxItem
from threads.models import Agent, Thread
from threads.refusals import Forbidden
from threads.testing import calls

SEND = calls("send_mail", to="<b>cy</b>")


@pytest.fixture
def group(team, mail):
    """It approves `send_mail`, and holds the one who asks, and an outsider."""
    InboxItem.objects.all().delete()
    group = Group.objects.create(name="finance")
    group.user_set.add(team.owner.user, team.outsider.user)
    configure(approvers={"send_mail": group.pk})
    return group


@pytest.fixture
def waiting(team, group):
    conversation = talk(team, team.owner)
    assert conversation.prompt("Mail Cy", SEND, "Done.").question
    return conversation


def test_only_another_member_of_the_group_decides_and_it_is_on_record(team, waiting, mail, admin_client):
    question = waiting.thread.question
    assert (question["approvers"], question["options"]) == ("finance", ["once", "reject"])
    for person in (team.owner, team.editor):
        refused = person.send("POST", team.path + "answer/", {"question": question["id"], "text": "once"})
        assert (refused.status_code, items(person)) == (403, [])
    [item] = items(team.outsider)
    assert (item["text"], item["call"]["arguments"], item["role"]) == ("Mail Cy", SEND.arguments, None)
    assert "Plans" not in str(item)
    assert team.outsider.send("GET", team.path).status_code == 404
    assert team.outsider.send("DELETE", f"inbox/{item['id']}/").status_code == 409
    assert [answer(team.outsider, item, text).status_code for text in ("always", "once", "once")] == [
        400,
        204,
        404,
    ]
    assert (waiting.run().text, mail.sent) == ("Done.", ["<b>cy</b>"])

    team.thread.delete()
    team.outsider.user.delete()
    record = ApprovalRecord.objects.get()
    assert (record.asked_by, record.decided_by, record.run) == ("owner", "outsider", "done")
    url = f"/admin/threads/approvalrecord/{record.pk}/"
    assert "&lt;b&gt;cy" in admin_client.get(url + "change/").text
    assert "send_mail" in admin_client.get("/admin/threads/approvalrecord/?q=outsider").text
    assert (
        admin_client.post(url + "change/").status_code
        == admin_client.post(url + "delete/").status_code
        == 403
    )


def test_a_rejected_call_does_not_run(team, waiting, mail):
    answer(team.outsider, items(team.outsider)[0], "reject")
    assert waiting.run().results[0].is_error
    assert (mail.sent, ApprovalRecord.objects.get().decision) == ([], "rejected")


def test_a_member_can_stop_the_turn(team, waiting):
    team.editor.send("POST", team.path + "cancel/", {})
    assert (items(team.outsider), ApprovalRecord.objects.get().decision) == ([], "withdrawn")


def test_items_follow_the_group_and_an_emptied_group_refuses_the_call(team, waiting, group, mail):
    [item] = items(team.outsider)
    group.user_set.set([team.viewer.user])
    assert answer(team.outsider, item, "once").status_code == 404
    let_time_pass()
    assert (kinds(team.viewer), InboxItem.objects.count()) == (["approval"], 1)
    User.objects.filter(username="viewer").update(is_active=False)
    let_time_pass()
    assert "“finance”, which has no active member" in waiting.run().results[0].content
    assert (mail.sent, ApprovalRecord.objects.get().decision) == ([], "nobody")


def test_without_anybody_else_to_ask_the_call_fails_at_once(team, group, mail):
    group.user_set.remove(team.outsider.user)
    assert "no active member" in talk(team, team.owner).prompt("Go", SEND, "No.").results[0].content
    group.delete()
    assert "was deleted" in talk(team, team.owner).prompt("Go", SEND, "No.").results[0].content
    assert mail.sent == []


def test_an_editors_approval_from_before_the_rule_does_not_count(team, group, mail):
    configure(approvers={}, tools={"send_mail": "confirm"})
    conversation = talk(team, team.owner)
    conversation.prompt("Go", SEND, SEND, "Done.")
    [item] = items(team.owner)
    assert item["call"]["name"] == "send_mail"
    configure(approvers={"send_mail": group.pk})
    answer(team.owner, item, "always")
    assert "none is on record" in conversation.run().results[0].content
    thread = Thread.objects.get(id=team.thread.id)
    assert (thread.allowed_tools, thread.question["approvers"], mail.sent) == (["send_mail"], "finance", [])


def test_a_large_group_is_asked_in_batches(team, group):
    group.user_set.add(*User.objects.bulk_create(User(username=f"u{n}") for n in range(999)))
    talk(team, team.owner).prompt("Go", SEND, "Done.")
    assert InboxItem.objects.count() == BATCH
    let_time_pass()
    assert InboxItem.objects.count() == 1000
    answer(team.outsider, items(team.outsider)[0], "once")
    assert InboxItem.objects.count() == 0


def test_the_agents_form_sets_the_group_and_keeps_a_deleted_one(group, admin_client):
    agent, gone = Agent.objects.get(name="default"), group.pk
    group.delete()
    other, url = Group.objects.create(name="legal"), f"/admin/threads/agent/{agent.pk}/change/"
    assert f'<option value="{gone}" selected>a deleted group' in admin_client.get(url).text
    form = {"title": "A", "max_steps": 5, "approvers_send_mail": gone, "approvers_update_plan": other.pk}
    assert admin_client.post(url, form).status_code == 302
    assert Agent.objects.get(pk=agent.pk).approvers == {"send_mail": gone, "update_plan": other.pk}


def test_the_askers_quota_is_not_the_approvers_concern(team, waiting, mail, monkeypatch):
    def used_up(user_id):
        raise Forbidden("You have used up your quota.")

    monkeypatch.setattr(limits, "turn_checks", [used_up])
    assert answer(team.outsider, items(team.outsider)[0], "once").status_code == 204
    with pytest.raises(Forbidden, match="quota"):
        runs.permit_turn(waiting.thread, waiting.thread.turns.active().get())
