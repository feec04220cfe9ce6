"""The example project, copied out of the repository and run on the light wheel alone."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.client import wait_for
from tests.support.light_install import install_light
from tests.support.server import Site

EXAMPLE = Path(__file__).parents[2] / "examples/helpdesk"


@pytest.fixture
def helpdesk(tmp_path, model_server):
    """A site that is serving, whose user `support` has the password `site.password`."""
    ignored = shutil.ignore_patterns("data", "__pycache__")
    site = Site(shutil.copytree(EXAMPLE, tmp_path / "helpdesk", ignore=ignored), model_server)
    site.command = (install_light(tmp_path / "venv", "daphne"), "manage.py")
    site.settings["PYTHONPATH"] = ""
    for command in (["check", "--fail-level", "WARNING"], ["migrate"], ["seed"]):
        done = site.run(*command)
        assert done.returncode == 0, done.stderr
    site.password = done.stdout.split()[-1]
    # Without runserver's own static files, as under plain Daphne or uvicorn.
    serve = [*site.command, "runserver", "--noreload", "--nostatic", str(site.port)]
    site.process = subprocess.Popen(serve, cwd=site.folder, env=site.environment, start_new_session=True)
    try:
        wait_for(lambda: site.process.poll() is not None or site.health(), "the help desk", 90)
        yield site
    finally:
        site.kill()


def test_the_help_desk_passes_its_own_tests_and_closes_a_ticket_after_approval(helpdesk, tabs, model_server):
    own_tests = helpdesk.run("test")
    assert own_tests.returncode == 0, own_tests.stderr
    assert "Ran 3 tests" in own_tests.stderr

    page = tabs.stranger(helpdesk.url)
    page.goto(helpdesk.url)
    page.get_by_label("Username").fill("support")
    page.get_by_label("Password").fill(helpdesk.password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="The second-floor printer is offline").click()

    reading, closing, ending = (model_server.expect("Is this solved?") for _ in range(3))
    reading.call("read_ticket", {}).finish()
    closing.call("close_ticket", {"resolution": "A torn sheet was removed."}).finish()
    ending.send("I closed it.").finish()
    page.get_by_role("textbox", name="Message").fill("Is this solved? If so, close it.")
    page.keyboard.press("Enter")

    ticket = page.locator("#ticket")
    expect(page.locator(".question")).to_contain_text("A torn sheet was removed.")
    assert "error E52" in closing.request["messages"][-1]["content"]
    page.reload()
    expect(ticket.locator(".status")).to_have_text("Open")

    page.get_by_role("button", name="Allow once").click()
    expect(page.locator(".answer > .markdown")).to_have_text("I closed it.")
    expect(ticket.locator(".status")).to_have_text("Closed")
    expect(ticket).to_contain_text("A torn sheet was removed.")

    page.close()
    kept = "print(Thread.objects.kept().count())"
    deleting = helpdesk.run("shell", "-v0", "-c", f"{kept}; Ticket.objects.all().delete(); {kept}")
    assert deleting.stdout.split() == ["1", "0"], deleting.stderr
