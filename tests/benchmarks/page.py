"""The chat page in Chromium: its first load, and its longest task as long threads stream and open."""

import itertools
import json
import tempfile
import time

from tests.benchmarks.figures import Figure
from tests.browser.chromium import launched, sign_in
from tests.browser.tab import Tab
from tests.support.model_server import ModelServer
from tests.support.server import Site

ANSWER_LENGTH = 100_000
DELTA_LENGTH = 50
SECONDS_PER_ANSWER = 6
END = "That is all."

SENTENCE = (
    "Step {0} reads **the log** with `read({0})`, and *then* tells [each viewer](https://example.com/). "
)
SECTION = (
    "## Part {0}\n\n"
    + SENTENCE * 4
    + "It costs $n_{{{0}}} \\log n$.\n\n- first\n- second\n\n"
    + "```python\n"
    + "def step_{0}(log):\n    return [event for event in log if event.seq > {0}]  # newer\n" * 4
    + "```\n\n$$\n\\sum_{{i=1}}^{{{0}}} \\frac{{x_i^2}}{{n}}\n$$\n\n"
)
# Each answer's start, the part that repeats, and its end.
SHAPES = {
    "mixed prose": ("", SECTION, ""),
    "one code fence": ("```python\n", "total_{0} = sum(step(n) for n in range({0}))  # so far\n", "```"),
    "one list": ("", "- Item {0} has **bold** words and `code`\n", ""),
    "one table": ("| Row | Name | Note |\n|--:|---|---|\n", "| {0} | **Name {0}** | a `short` note |\n", ""),
    "one paragraph": ("", SENTENCE, ""),
    "one quotation": ("", f"> {SENTENCE * 3}\n>\n", ""),
}
PROMPTS = {
    "prose": (SENTENCE.replace("`", "") * 3000)[:200_000],
    "code": ("```\n" + "total = sum(step(n) for n in range(10))\n" * 5000)[:200_000],
    "Chinese": ("一个线程不会打扰另一个线程。" * 15_000)[:200_000],
}
ADD_CALLS = """
from threads.models import Message
answer = Message.objects.get(thread="{0}", role="assistant")
result = "A line of what the tool found, fifty bytes long.\\n " * 1000
steps = [
    part
    for id in map(str, range(150))
    for part in (
        dict(type="tool_call", id=id, name="read", arguments='{{"page": "one"}}'),
        dict(type="tool_result", id=id, content=result, is_error=False),
    )
]
answer.parts = [*steps, *answer.parts]
answer.save()
"""
GO = """(path) => { history.pushState(null, "", path); dispatchEvent(new PopStateEvent("popstate")); }"""

# Playwright's own waiting searches the whole page again and again, which would be measured too.
SHOWN = """(end) => new Promise((resolve) => setInterval(() => {
  const text = document.querySelector(".answer[data-status=complete] > .markdown");
  if (text?.lastElementChild?.textContent === end && !document.querySelector("[data-filling]")) {
    setTimeout(resolve, 500);
  }
}, 100))"""
LOADED = """() => performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"""


def page(options):
    with (
        tempfile.TemporaryDirectory() as folder,
        ModelServer() as model,
        Site(folder, model) as site,
        launched() as browser,
    ):
        user = site.create_user()
        context = browser.new_context()
        sign_in(context, user, site.url)
        tab = Tab(context.new_page(), site.url).visit(user.new_thread(title="Empty"))
        tab.page.wait_for_load_state("networkidle")
        yield Figure("page: first load, compressed", tab.page.evaluate(LOADED) / 1000, "KB", limit=150)

        for name, shape in SHAPES.items():
            thread = user.new_thread(title=name)
            tab.visit(thread)
            trace(browser, tab)
            reply = model.expect(name)
            user.prompt(thread, name)
            stream(reply.wait_asked(), answer(*shape))
            tab.page.evaluate(SHOWN, END)
            yield from longest_task(browser, f"100 KB as {name}")
            yield from opening(browser, tab, thread, f"100 KB as {name}")

        for name, prompt in PROMPTS.items():
            thread = user.new_thread(title=name)
            model.expect(prompt[:20]).send(END).finish()
            user.prompt(thread, prompt)
            user.wait_idle(thread)
            yield from opening(browser, tab, thread, f"a prompt of 200,000 characters of {name}")

        yield from opening(browser, tab, many_calls(site, user, model), "150 tool calls of 50 KB")


def many_calls(site, user, model):
    thread = user.new_thread(title="Calls")
    model.expect("Call them").send(END).finish()
    user.prompt(thread, "Call them")
    user.wait_idle(thread)
    added = site.run("shell", "--no-imports", "-c", ADD_CALLS.format(thread))
    assert added.returncode == 0, added.stderr
    return thread


def opening(browser, tab, thread, what):
    tab.visit()
    trace(browser, tab)
    # As the Back button does, and without Playwright's search for a link.
    tab.page.evaluate(GO, f"/t/{thread}/")
    tab.page.evaluate(SHOWN, END)
    yield from longest_task(browser, f"opening {what}")


def trace(browser, tab):
    browser.start_tracing(page=tab.page, categories=["disabled-by-default-devtools.timeline"])


def longest_task(browser, what):
    tasks = main_thread_tasks(json.loads(browser.stop_tracing())["traceEvents"])
    # The clock also counts the time that the server and the model take from the page's core.
    for measure, field in (("by the clock", "dur"), ("in CPU time", "tdur")):
        longest = max(task.get(field, 0) for task in tasks) / 1000
        yield Figure(f"page: longest task {measure}, {what}", longest, "ms", limit=50)


def answer(start, part, end):
    text, numbers = start, itertools.count(1)
    while len(text) < ANSWER_LENGTH:
        text += part.format(next(numbers))
    return f"{text}{end}\n\n{END}"


def stream(reply, text):
    began = time.monotonic()
    for start in range(0, len(text), DELTA_LENGTH):
        time.sleep(max(0, began + SECONDS_PER_ANSWER * start / len(text) - time.monotonic()))
        reply.send(text[start : start + DELTA_LENGTH])
    reply.finish()


def main_thread_tasks(events):
    """All that a page's main thread ran: script, style, layout, paint and garbage collection."""
    main = {
        (event["pid"], event["tid"])
        for event in events
        if event["name"] == "thread_name" and event["args"]["name"] == "CrRendererMain"
    }
    return [event for event in events if event["name"] == "RunTask" and (event["pid"], event["tid"]) in main]
