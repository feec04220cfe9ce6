from playwright.sync_api import expect

from tests.support.oauth_server import Tracker

SET_UP = """
from threads.models.secrets import Secret
from threads.projects.models import Project
from threads.tools.models import McpServer
server = McpServer.objects.create(name="tracker", url=Secret.of({url!r}), signs_in=True)
server.tools.create(name="whoami", parameters={{"type": "object"}}, policy="allow")
Project.objects.get(id={project!r}).mcp_servers.add(server)
"""


def test_a_turn_waits_for_a_sign_in_goes_on_after_it_and_the_person_signs_out(tabs, site, model_server):
    eve = site.create_user()
    project = eve.post("projects/", name="Bugs")["id"]
    with Tracker() as tracker:
        tabs.tolerated.append(f"a request outside the site: {tracker.origin}/")
        made = site.run("shell", "--no-imports", "-c", SET_UP.format(url=tracker.url, project=project))
        assert made.returncode == 0, made.stderr
        tab = tabs.open(eve, eve.new_thread(title="My tickets", project=project))
        page = tab.page
        model_server.expect("Who does the tracker").call("tracker__whoami", {}).finish()
        model_server.expect("Who does the tracker").send("It knows you.").finish()
        tab.say("Who does the tracker take me for?")
        card = page.get_by_role("region", name="Sign-in needed")
        expect(card.get_by_role("button", name="Not now")).to_be_visible()
        with page.context.expect_page() as opened:
            card.get_by_role("link", name="Sign in").click()
        opened.value.get_by_role("link", name="Continue to 127.0.0.1").click()
        opened.value.get_by_role("link", name="Allow").click()
        expect(opened.value.get_by_role("heading")).to_have_text("You are signed in to “tracker”")
        opened.value.close()
        tab.expect_finished("It knows you.")
        assert tracker.calls == ["alice"]

        page.get_by_role("button", name="Personalize").click()
        page.get_by_role("button", name="Sign out of tracker").click()
        expect(page.get_by_role("link", name="Sign in to tracker")).to_be_visible()
        assert tracker.issuer.refresh == {}
