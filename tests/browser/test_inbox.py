import re

from playwright.sync_api import expect

from tests.support.client import wait_for

_CREATE_AGENT = """
from django.contrib.auth.models import Group
from agentsite.accounts.models import User
from threads.models import Agent
group = Group.objects.create(name="auditors")
group.user_set.add(*User.objects.filter(username__in={0!r}))
agent = Agent.objects.create(name="audited", title="Audited", approvers={{"search_threads": group.pk}})
agent.groups.add(group)
"""


def test_one_asks_a_second_replies_from_the_inbox_and_an_outsider_approves(tabs, site, model_server):
    ann, bob, cy = (site.create_user() for _ in range(3))
    made = site.run("shell", "--no-imports", "-c", _CREATE_AGENT.format([ann.username, cy.username]))
    assert made.returncode == 0, made.stderr
    thread = ann.new_thread(title="The budget", agent="audited")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    anns, bobs = tabs.open(ann, thread), tabs.open(bob)
    cys = tabs.at(cy, "/inbox/", viewport={"width": 390, "height": 700})
    expect(cys.page.get_by_text("Nothing waits for you.")).to_be_visible()

    model_server.expect("Find last year").call("search_threads", {"query": "<b>Oslo</b>"}).finish()
    anns.say(f"Find last year’s figures. @{bob.username} is Oslo right?")
    expect(anns.question).to_contain_text("Waiting for approval from the group “auditors”")
    expect(anns.question.get_by_role("button")).to_have_count(0)

    link = bobs.page.get_by_role("link", name=re.compile("^Inbox"))
    expect(link.locator(".count")).to_have_text("2")
    link.click()
    mention = bobs.page.get_by_role("article", name="mentioned you in “The budget”")
    mention.get_by_role("textbox").fill("Oslo is right.")
    mention.get_by_role("textbox").press("Enter")
    expect(link.locator(".count")).to_have_text("1")
    expect(anns.page.get_by_text("Oslo is right.").first).to_be_visible()
    bobs.page.get_by_role("link", name="shared “The budget” with you").click()
    expect(link.locator(".count")).to_be_hidden()

    approval = cys.page.get_by_role("article")
    expect(approval).to_contain_text("Find last year’s figures.")
    expect(approval).to_contain_text("<b>Oslo</b>")
    expect(approval.get_by_role("link")).to_have_count(0)
    model_server.expect("Oslo").send("Found them.").finish()
    approval.get_by_role("button", name="Allow once").click()
    expect(approval).to_be_hidden()
    anns.expect_finished("Found them.")
    expect(anns.page.locator(".tool")).to_contain_text(f"Approved by {cy.username}")

    # A subagent's call waits for the group too.
    model_server.expect("Delegate it").call("spawn_agent", {"task": "Look up Bergen"}).finish()
    model_server.expect("Look up Bergen").call("search_threads", {"query": "Bergen"}).finish()
    anns.say("Delegate it")
    expect(approval).to_contain_text("Look up Bergen")
    expect(anns.subagents).to_contain_text("Waiting for approval from the group “auditors”")
    model_server.expect("Look up Bergen").send("Nothing on Bergen.").finish()
    model_server.expect("Delegate it").send("It found nothing.").finish()
    approval.get_by_role("button", name="Allow once").click()
    anns.expect_finished("Found them.", "It found nothing.")
    wait_for(lambda: ann.get("inbox/state/")["count"] == 0, "an empty inbox")
