import pytest
from playwright.sync_api import expect

from tests.support.client import wait_for

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<code><b>bold</b></code>",
    "[click](javascript:alert(1))",
    "[click](JaVa&#115;cript:alert(1))",
    "[click](data:text/html,x)",
    "![own](/accounts/logout/)",
]

SAMPLE = """# Title

A paragraph\r
with *two* lines and a [link][later].
#not a heading

Setext
------

1. one

2. two
   - nested

   more of two

```python
def f():

    return "**"
```

| a | b |
|---|--:|
| 1 | 2 |

> quoted
lazily

    indented

    code
"""

# The label changes back after a moment, which a look from outside could miss.
NOTE_NEXT_LABEL = """(button) =>
  new MutationObserver(() => (window.label ??= button.textContent)).observe(button, { childList: true })"""

GROW = """async ([text, step]) => {
  const { GrowingMarkdown } = await import("/static/threads/js/markdown/growing.js");
  const [grown, whole] = [document.createElement("div"), document.createElement("div")];
  const markdown = new GrowingMarkdown(grown);
  for (let end = step; end < text.length; end += step) markdown.update(text.slice(0, end), false);
  markdown.update(text, true);
  new GrowingMarkdown(whole).update(text, true);
  return [grown, whole].map((root) => [...root.children].map((block) => block.outerHTML));
}"""

COUNT_LEXED = """async (text) => {
  const { Lexer } = await import("/static/threads/vendor/marked/marked.esm.js");
  const { GrowingMarkdown } = await import("/static/threads/js/markdown/growing.js");
  const { lex } = Lexer.prototype;
  let longest = 0;
  Lexer.prototype.lex = function (source) {
    longest = Math.max(longest, source.length);
    return lex.call(this, source);
  };
  const root = document.createElement("div");
  const markdown = new GrowingMarkdown(root);
  markdown.update(text.slice(0, 200), false);
  const first = root.firstChild;
  for (let end = 400; end < text.length; end += 200) markdown.update(text.slice(0, end), false);
  markdown.update(text, true);
  return { longest, kept: first === root.firstChild, blocks: root.children.length };
}"""


def test_raw_html_and_unsafe_links_are_shown_as_text(tabs, ann, answered):
    tab = tabs.open(ann, answered("\n\n".join(HOSTILE)))
    expect(tab.answers.locator("p")).to_have_text(HOSTILE)
    expect(tab.answers.locator(":not(p)")).to_have_count(0)


def test_a_remote_image_loads_only_on_a_click(tabs, ann, answered):
    address = "https://images.example/cat.svg"
    tab = tabs.open(ann, answered(f"![A cat]({address})"))
    offer = tab.page.get_by_role("button", name="Load image from images.example: A cat")
    expect(offer).to_be_visible()
    assert tabs.faults == []
    tabs.tolerated.append(address)

    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    tab.page.route(address, lambda route: route.fulfill(body=picture, content_type="image/svg+xml"))
    offer.click()
    expect(tab.page.get_by_role("img", name="A cat")).to_have_js_property("naturalWidth", 7)


def test_code_is_highlighted_and_can_be_copied(tabs, ann, answered):
    thread = answered("```python\nimport this\n```")
    tab = tabs.open(ann, thread, permissions=["clipboard-read", "clipboard-write"])
    expect(tab.answers.locator(".hljs-keyword")).to_have_text("import")
    button = tab.answers.get_by_role("button", name="Copy")
    button.evaluate(NOTE_NEXT_LABEL)
    button.click()
    assert wait_for(lambda: tab.page.evaluate("window.label"), "another label") == "Copied"
    assert tab.page.evaluate("navigator.clipboard.readText()") == "import this"


def test_an_answer_looks_the_same_however_it_was_cut_into_deltas(tabs, ann):
    page = tabs.open(ann).page
    for text in (SAMPLE, f"{SAMPLE}\n[later]: https://example.com/\n\nThe end.\n\nReally."):
        for step in (1, 2, 7, 40):
            grown, whole = page.evaluate(GROW, [text, step])
            assert grown == whole


def test_finished_blocks_of_a_long_answer_are_not_lexed_or_rendered_again(tabs, ann):
    text = "## Heading\n\nSome **words** in a paragraph.\n\n- one\n- two\n\n```\ncode\n```\n\n" * 1500
    seen = tabs.open(ann).page.evaluate(COUNT_LEXED, text)
    assert 200 <= seen.pop("longest") < 1000
    assert seen == {"kept": True, "blocks": 6000}


READ = """async ([text, step]) => {
  const { Lexer } = await import("/static/threads/vendor/marked/marked.esm.js");
  const { GrowingMarkdown } = await import("/static/threads/js/markdown/growing.js");
  const [grown, whole] = [document.createElement("div"), document.createElement("div")];
  new GrowingMarkdown(whole).update(text, true);
  const { lex } = Lexer.prototype;
  let longest = 0;
  Lexer.prototype.lex = function (source) {
    longest = Math.max(longest, source.length);
    return lex.call(this, source);
  };
  const markdown = new GrowingMarkdown(grown);
  for (let end = step; end < text.length; end += step) markdown.update(text.slice(0, end), false);
  markdown.update(text, true);
  const containers = "ol, ul, table, blockquote";
  const read = (root) => [...root.querySelectorAll(":not(tbody, .lines)")]
    .map((e) => [e.tagName, e.matches(containers) ? e.getAttribute("start") : e.textContent]);
  return [longest, read(grown), read(whole)];
}"""


@pytest.mark.parametrize(
    ("head", "line", "end"),
    [
        ("````\n", "  line {0} **\n\n\n```\n", "````\n"),
        ("", "{0}. item **{0}**\n     - nested\n", ""),
        ("| a | b |\n|---|--:|\n", "| row {0} | `x` |\n", ""),
        ("", "- loose item number {0}\n\n", ""),
        ("- loose\n\n  by its first item\n", "- tight item number {0}\n", ""),
        ("", "Word {0} has **two words**, `a b`, snake_case, [1] and [a link](https://example.com/). ", "\n"),
        ("", "Line {0} costs $5 * 2\n", ""),
        ("", "这是第{0}个很长的句子没有任何空格。", "\n"),
        ("", "> Quoted {0}\n>\n> ```\n> a\n>\n> b\n> ```\n>\n", ""),
    ],
    ids=["fence", "list", "table", "loose", "loose once", "paragraph", "lines", "no spaces", "quotation"],
)
def test_only_the_end_of_one_huge_block_is_lexed_again(tabs, ann, head, line, end):
    body = "".join(line.format(number) for number in range(3, 500))
    text = f"Before.\n\n{head}{body}{end}\nAfter."
    longest, grown, whole = tabs.open(ann).page.evaluate(READ, [text, 131])
    assert longest < 2000 < len(text) / 4
    assert grown == whole


def test_the_end_of_a_long_block_can_still_change_its_start(tabs, ann):
    page = tabs.open(ann).page
    words, items = "some words " * 300, "- an item\n" * 300
    spans = [("*", "*"), ("__", "__"), ("~~", "~~"), ("`", "`"), ("[", "](https://example.com/)")]
    texts = [f"{words}{start}{words}end{end} {words}" for start, end in spans]
    texts += [f"{words}\n===\n", f"{words}| b\n-|-\n", f"{items}\n- loose", f"{items}\n{items}"]
    for text in texts:
        _, grown, whole = page.evaluate(READ, [text, 131])
        assert grown == whole


PLACES = """async ([text, step]) => {
  const { GrowingMarkdown } = await import("/static/threads/js/markdown/growing.js");
  const root = Object.assign(document.createElement("div"), { className: "markdown" });
  document.querySelector(".welcome").replaceChildren(root);
  const markdown = new GrowingMarkdown(root);
  for (let end = step; end < text.length; end += step) markdown.update(text.slice(0, end), false);
  markdown.update(text, true);
  const origin = root.getBoundingClientRect();
  const places = [...root.querySelectorAll("strong")].map((word) => word.getBoundingClientRect())
    .map(({ x, y }) => [x - origin.x, y - origin.y]);
  return [root.querySelectorAll(".lines, .huge").length, places.flat()];
}"""


def test_a_huge_block_is_laid_out_in_parts_and_the_same_however_it_arrived(tabs, ann):
    page = tabs.open(ann).page
    paragraph = "".join(f"Sentence **{number}** goes on for a while. " for number in range(500))
    table = "| a | b |\n|---|---|\n" + "".join(f"| {'x' * (n % 9)} | **{n}** |\n" for n in range(300))
    for text, parts in ((paragraph, 2), (table, 1)):
        grown, whole = (page.evaluate(PLACES, [text, step]) for step in (331, len(text)))
        assert grown[0] == whole[0] == parts
        assert grown[1] == pytest.approx(whole[1], abs=1)


def test_maths_is_typeset_and_prices_and_mistakes_stay_text(tabs, ann, answered):
    plain = "It is $5 and $6, or $5-$6, in $HOME/$USER."
    formulas = r"$x_1 \in \mathbb{R}$ \(\pmb{y}\) $\frac{$ `$z$`" + "\n$$\na\n=\nb\n$$"
    tab = tabs.open(ann, answered(plain))
    expect(tab.answers).to_have_text(plain)
    assert tab.page.evaluate("window.katex") is None

    tab.visit(answered(formulas))
    expect(tab.answers.locator("math")).to_have_count(3)
    expect(tab.answers.locator("math[display=block] mo")).to_have_text("=")
    expect(tab.answers.locator("mi").nth(1)).to_have_text("\N{DOUBLE-STRUCK CAPITAL R}")
    expect(tab.answers.locator("code")).to_have_text([r"\frac{", "$z$"])
    expect(tab.answers.locator("[style]")).to_have_count(0)


def test_a_wide_table_scrolls_by_keyboard_and_does_not_widen_the_page(tabs, ann, answered):
    tab = tabs.open(ann, answered("| column " * 30 + "|\n" + "|---" * 30 + "|\n" + "| cell " * 30 + "|"))
    tab.answers.locator("table").press("ArrowRight")
    expect(tab.answers.locator("table")).not_to_have_js_property("scrollLeft", 0)
    assert tab.scroller.evaluate("e => e.scrollWidth === e.clientWidth")
