from playwright.sync_api import expect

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
    tab.answers.get_by_role("button", name="Copy").click()
    expect(tab.answers.get_by_role("button")).to_have_text("Copied")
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
