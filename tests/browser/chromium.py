"""The machine's own Chromium, which can reach nothing but this machine."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# The headless shell is the same engine without the browser's own windows, which cost more than a test does.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def launched():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert path, "Chromium is needed on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def sign_in(context, user, url):
    form = context.request.get(f"{url}/accounts/login/")
    [csrf] = [cookie["value"] for cookie in context.cookies() if "csrf" in cookie["name"]]
    fields = {"username": user.username, "password": user.password, "csrfmiddlewaretoken": csrf}
    answer = context.request.post(form.url, form=fields, max_redirects=0)
    assert answer.status == 302, answer.text()
