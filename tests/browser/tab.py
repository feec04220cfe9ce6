"""The chat page, as a person uses it."""

import re

from playwright.sync_api import expect

from tests.support.client import wait_for


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.box = page.get_by_role("textbox", name="Message")
        self.stop = page.get_by_role("button", name="Stop")
        self.prompts = page.locator(".prompt .bubble")
        self.answers = page.locator(".answer > .markdown")
        self.queue = page.locator(".queue li")
        self.question = page.locator(".question")
        self.subagents = page.locator(".subagent")
        self.header = page.locator("header.bar")
        self.dialog = page.get_by_role("dialog")
        self.scroller = page.get_by_role("region", name="Messages")

    @property
    def thread(self):
        expect(self.page).to_have_url(re.compile("/t/[^/]+/$"))
        return self.page.evaluate("location.pathname").split("/")[-2]

    def visit(self, thread=None):
        self.page.goto(f"{self.url}/t/{thread}/" if thread else f"{self.url}/")
        if thread:
            expect(self.page.locator("[data-phase=live], .gone")).to_be_visible()
        return self

    def forget_sign_in(self):
        """Leaves the page first, or one of its requests could be refused and send it elsewhere."""
        self.page.goto("about:blank")
        self.page.context.clear_cookies()

    def wait_until(self, condition, what):
        """Playwright runs a test's handlers only during a call to the page, so each look makes one."""
        return wait_for(lambda: self.page.evaluate("true") and condition(), what)

    def say(self, text):
        self.box.fill(text)
        self.box.press("Enter")
        expect(self.box).to_have_value("")

    def row(self, thread):
        return self.page.locator(f"nav a[href$='/t/{thread}/']")

    def switch_to(self, thread):
        self.row(thread).click()
        expect(self.row(thread)).to_have_attribute("aria-current", "page")

    def choose(self, option):
        self.header.get_by_role("button", name="Chat options").click()
        self.header.get_by_text(option, exact=True).click()

    def expect_phase(self, phase):
        expect(self.header).to_have_attribute("data-phase", phase)

    def expect_finished(self, *answers):
        expect(self.answers).to_have_text(list(answers))
        expect(self.stop).to_be_hidden()

    def sent(self, kind, thread):
        """The frames of one type that the page has sent about a thread."""
        frames = self.page.evaluate("wire.sent")
        return [frame for frame in frames if frame["type"] == kind and frame["thread"] == thread]

    def wait_sent(self, kind, thread, count=1):
        wait_for(lambda: len(self.sent(kind, thread)) >= count, f"{count} {kind} frames")
        return self.sent(kind, thread)

    def break_feed(self, thread):
        self.page.evaluate("thread => wire.inject({type: 'closed', thread, reason: 'error'})", thread)

    def scroll_to(self, top):
        """Returns once the page has heard of it, which is in the next frame."""
        self.scroller.evaluate(
            "(e, top) => new Promise(done => { e.scrollTop = top; requestAnimationFrame(done) })", top
        )

    def scroll_top(self):
        return self.scroller.evaluate("e => e.scrollTop")
