"""Diagrams, previews and tables in an answer."""

import select
import socket

from playwright.sync_api import expect

from tests.browser.axe import violations

TABLE = """
| Größe | change |
|---|---|
| =1+1 | -1,200.5 |
| @SUM(A1) | -2+A1 |
| say "hi"<br>twice | a;=1 |
"""

REACHING = """```html
<meta http-equiv="refresh" content="0; url={url}/refresh"><base href="{url}/">
<link rel="preconnect" href="{url}"><link rel="prefetch" href="{url}/prefetch">
<link rel="stylesheet" href="{url}/sheet">
<style>@import "{url}/import"; h1 {{ color: rgb(0, 128, 0); background: url({url}/ground) }}</style>
<h1>Hello</h1><img alt="" src="{url}/image" onerror="document.body.remove()">
<img alt="" src="{site}/static/threads/logo.svg"><video src="{url}/video" autoplay></video>
<iframe src="{url}/frame"></iframe><object data="{url}/object"></object>
<a href="{url}/link" ping="{url}/ping">Away</a> <a href="#end">Down</a>
<svg height="30"><a xlink:href="{url}/drawn"><text y="20">Drawn</text></a><use href="{url}/use#a"/></svg>
<form action="{url}/form"><button>Submit</button></form>
<script>
document.body.remove(); fetch("{url}/fetch");
const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{port}"}}]}});
peer.createDataChannel(""); peer.setLocalDescription();
</script>
<p id="end" style="margin-top: 2000px">The end</p>
```"""

# What the sanitizer takes out is put back, to try the other walls alone.
UNSANITIZED = (
    """(frame, markup) => new Promise((onload) => Object.assign(frame, { onload, srcdoc: markup }))"""
)


def test_a_diagram_is_drawn_once_it_is_whole_and_a_wrong_one_says_why(tabs, ann, model_server):
    tab = tabs.open(ann, ann.new_thread(), timezone_id="Pacific/Auckland")
    reply = model_server.expect("Draw it").send("```mermaid\nflowchart LR\n  A[Größe & more] --> B\n")
    tab.say("Draw it")
    assert tab.sent("prompt", tab.thread)[0]["timezone"] == "Pacific/Auckland"
    first, wrong = (tab.answers.locator(".code").nth(index) for index in range(2))
    expect(first.locator("pre")).to_contain_text("--> B")
    expect(first.get_by_role("button")).to_have_text(["Copy"])

    reply.send("```\n\n```mermaid\nflowchart LR\n  A -->\n```").finish()
    first.get_by_role("img", name="Diagram").evaluate("image => image.decode()")
    expect(first.locator("pre")).to_be_hidden()
    expect(wrong).to_contain_text("can’t be drawn. Error at line 2")
    expect(wrong.locator("pre")).to_be_visible()
    assert violations(tab.page) == []
    first.get_by_role("button", name="Source").press("Enter")
    expect(first.locator("pre")).to_be_visible()


def test_a_preview_shows_its_styles_and_reaches_nothing(tabs, ann, answered):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        port = tcp.getsockname()[1]
        url = f"http://127.0.0.1:{port}"
        tabs.tolerated += [
            "Content Security Policy",
            "sandboxed",
            "Unsafe attempt",
            f"outside the site: {url}",
        ]
        markup = REACHING.format(url=url, port=port, site=f"http://127.0.0.1:{ann.port}")
        tab = tabs.open(ann, answered(markup))
        tab.answers.get_by_role("button", name="Preview").click()
        frame = tab.answers.frame_locator("iframe").locator("iframe")
        preview = frame.content_frame
        expect(preview.get_by_role("heading")).to_have_css("color", "rgb(0, 128, 0)")
        expect(tab.answers).to_contain_text("runs no scripts")
        for name in ("Away", "Drawn", "Submit", "Down"):
            preview.get_by_text(name).click()
        expect(preview.get_by_text("The end")).to_be_in_viewport()
        expect(preview.locator("img").last).to_have_js_property("naturalWidth", 0)
        assert frame.evaluate("frame => frame.contentDocument") is None

        hints = ("preconnect", "<iframe")
        frame.evaluate(
            UNSANITIZED, "\n".join(n for n in markup.split("\n") if not any(h in n for h in hints))
        )
        expect(preview.get_by_role("heading")).to_be_visible()
        assert select.select([tcp, udp], [], [], 0.3)[0] == []


def test_a_table_is_copied_and_saved_with_its_formulas_as_text(tabs, ann, answered):
    tab = tabs.open(ann, answered(TABLE), permissions=["clipboard-read", "clipboard-write"])
    with tab.page.expect_download() as download:
        tab.answers.get_by_role("button", name="Save as CSV").press("Enter")
    assert download.value.path().read_bytes().decode().split("\r\n") == [
        "\ufeffGröße,change",
        '\'=1+1,"-1,200.5"',
        "'@SUM(A1),'-2+A1",
        '"say ""hi""\ntwice","a;\'=1"',
        "",
    ]
    tab.answers.get_by_role("button", name="Copy table").click()
    copied = tab.page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Größe\tchange\n'=1+1\t-1,200.5\n")
