from playwright.sync_api import expect

_OFFER = """
from django.contrib.auth.models import Group
from agentsite.accounts.models import User
from threads.models import Provider
group = Group.objects.create(name="choosers")
group.user_set.add(User.objects.get(username={0!r}))
provider = Provider.objects.create(name="choice", base_url={1!r})
for name in ("quick", "deep"):
    provider.offers.create(name=name, offered=True).groups.add(group)
"""


def test_a_model_is_picked_and_two_answer_side_by_side_until_one_is_kept(tabs, site, model_server):
    cleo = site.create_user()
    made = site.run("shell", "--no-imports", "-c", _OFFER.format(cleo.username, model_server.url))
    assert made.returncode == 0, made.stderr
    tab = tabs.open(cleo)
    page, picker = tab.page, tab.page.get_by_title("Agent and model")
    picker.click()
    page.get_by_role("button", name="choice:quick").click()
    picker.click()
    page.get_by_role("button", name="two side by side").click()
    page.get_by_label("Side by side with").select_option("choice:deep")
    page.get_by_role("button", name="Use once").click()
    expect(picker).to_contain_text("quick + deep, next prompt only")

    first = model_server.expect("Which is better?", model="quick").send("The quick answer.")
    model_server.expect("Which is better?", model="deep").send("The deep answer.").finish()
    tab.say("Which is better?")
    quick, deep = (page.get_by_role("region", name=f"choice:{name}") for name in ("quick", "deep"))
    expect(quick).to_contain_text("The quick answer.")
    expect(deep).to_contain_text("Answers once the other has finished.")
    first.finish()
    expect(deep).to_contain_text("The deep answer.")
    cleo.wait_idle(tab.thread)
    page.reload()
    expect(quick).to_contain_text("The quick answer.")
    assert quick.bounding_box()["y"] == deep.bounding_box()["y"]
    page.set_viewport_size({"width": 375, "height": 700})
    assert quick.bounding_box()["y"] < deep.bounding_box()["y"]

    quick.get_by_role("button", name="Keep").press("Enter")
    expect(page.get_by_role("group", name="Version 1 of 2")).to_be_visible()
    tab.expect_finished("The quick answer.")
    assert cleo.get(f"threads/{tab.thread}/")["model"] == "choice:quick"
