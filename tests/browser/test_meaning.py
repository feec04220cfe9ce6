"""Text is shown as it was meant."""

from playwright.sync_api import expect

HEAD = "| a | b |\n|---|---|\n"

# What was written, a selector, and the texts of what it finds. A formula's text is its TeX.
MEANT = [
    ("3~5 days or 10~20, 约3~5天或10~20天, ~~gone~~", "del", ["gone"]),
    ("Price ($) and cost ($)", "annotation, code", []),
    ("5$/kg or 7$/kg", "annotation, code", []),
    ("5 $ + 7 $ = 12 $\n\n$ 5 y $ 6\n\n$5 or 10$\n\nUS$, HK$.\n\n${A}/${B}", "annotation, code", []),
    ("$ cd my_dir $ ls\n\n'$' or '$'\n\nfrom $$ to $$$", "annotation, code", []),
    (
        r"$ x^2 $, $ a + b $, $ n $, 10$^3$, $[0, 1)$",
        "annotation",
        [" x^2 ", " a + b ", " n ", "^3", "[0, 1)"],
    ),
    (r"So \boxed{\frac{1}{2}}.", "math:has(.with-box) annotation", [r"\boxed{\frac{1}{2}}"]),
    ("\\begin{align*}\na &= b\n\\end{align*}", ".to-right", ["a"]),
    (HEAD + "| $P(A|B)$ | $|x|$ |\n| $5 | $6 |\n\nEnd", "annotation, p", ["P(A|B)", "|x|", "End"]),
    ("| $P(A|B)$ | b |\n|---|---|\n| `x|y` | z |", "th annotation, td", ["P(A|B)", "x|y", "z"]),
    (HEAD + "| 1 | 2 | 3 |\n|$a|b$|", "td", ["1", "2 | 3", "$a", "b$"]),
    (HEAD + "| a<br>b | **c<BR />d** `<br>` |", ":has(> br), code", ["ab", "cd", "<br>"]),
    ("The <br> tag", "p", ["The <br> tag"]),
    ("**注意：**请稍等，これは**「重要」**です", "strong", ["注意：", "「重要」"]),
    (
        "https://example.org/a。请看（https://example.org/b）",
        "a",
        ["https://example.org/a", "https://example.org/b"],
    ),
    (
        "见https://example.org请看 https://example.org/北京，好",
        "a",
        ["https://example.org", "https://example.org/北京"],
    ),
    (
        "text[^1] and[^2]\n[^1]: note\n[^2]: *two*\n\n    more\n\nEnd",
        "sup, .footnote p",
        [*"121", "note", "2", "two", "more"],
    ),
    ("[^a-z] and text[^why]\n\nMore.\n\nAnd more.\n\n[^why]: So.", ".footnote-mark", ["why"]),
]

FIND = """async ([cases, step]) => {
  const { typesetWithin } = await import("/static/threads/js/markdown/maths.js");
  await typesetWithin(new Range().createContextualFragment("<code class=maths>x</code>"));
  const { GrowingMarkdown } = await import("/static/threads/js/markdown/growing.js");
  return cases.map(([text, selector]) => {
    const root = document.createElement("div");
    const markdown = new GrowingMarkdown(root);
    for (let end = step; end < text.length; end += step) markdown.update(text.slice(0, end), false);
    markdown.update(text, true);
    return [text, selector, [...root.querySelectorAll(selector)].map((found) => found.textContent)];
  });
}"""


def test_marks_mean_what_the_model_meant_however_they_arrive(tabs, ann):
    page = tabs.open(ann).page
    words = "some words " * 150
    meant = [*MEANT, (f"{words}$ {'a + ' * 90}b $ {words}", "annotation", [f" {'a + ' * 90}b "])]
    for cases, step in ((meant, 10_000), (meant, 31), (MEANT, 1)):
        assert [tuple(found) for found in page.evaluate(FIND, [cases, step])] == cases


LONG_CODE = "```python\n" + "".join(f"line_{number} = {number}\n" for number in range(60)) + "```"
DRAWN = r"""Noted[^1]: $\boxed{x}$ and $\cancel{y}$

$$
\begin{aligned} a + b + c &= d \\ e &= f + g + h \end{aligned}
$$

"""


def test_formulas_notes_and_code_are_drawn_in_the_chat_and_behind_a_link(tabs, ann, model_server):
    thread, prompt = (
        ann.new_thread(title="A chat"),
        "Why *is* `a_b` <b>so</b>?\n```python\nimport this\n```\nTell.",
    )
    model_server.expect(prompt).send(f"{DRAWN}{LONG_CODE}\n\n[^1]: The note.").finish()
    ann.prompt(thread, prompt)
    ann.wait_idle(thread)
    page = tabs.open(ann, thread).page
    for address in (page.url, ann.post(f"threads/{thread}/link/")["url"]):
        page.goto(address)
        expect(page.locator(".bubble code")).to_have_text(["a_b", "import this"])
        expect(page.locator(".bubble")).to_contain_text("Why *is* a_b <b>so</b>?")
        expect(page.locator(".bubble .hljs-keyword")).to_have_text("import")

        expect(page.locator(".with-box")).to_have_css("border-top-width", "1px")
        assert "gradient" in page.locator(".with-updiagonalstrike").evaluate(
            "e => getComputedStyle(e).background"
        )
        first, second = (sign.bounding_box()["x"] for sign in page.locator("mtd mo", has_text="=").all())
        assert abs(first - second) < 1

        page.get_by_role("button", name="Footnote 1").click()
        expect(page.locator(".footnote")).to_be_focused()

        code = page.locator(".answer pre")
        assert code.evaluate("e => e.clientHeight < e.scrollHeight / 2")
        page.get_by_role("button", name="Show all 60 lines").click()
        assert code.evaluate("e => e.clientHeight === e.scrollHeight")
