import re

import pytest

from sessions_core.tools import Call, Source, ToolError, ToolResult
from tests.support.files import manual, picture
from threads.web import main_text
from threads.web.addresses import canonical, stands_in
from threads.web.tools import READ

STORY = "The first ferry leaves the north pier at 06:40 on weekdays, and an hour later at weekends. " * 4


def article(text, head=""):
    menu = '<nav><a href="/">Home</a> <a href="/c">Cookie settings</a></nav>'
    return f"<html><head>{head}<title>Ferry</title></head><body>{menu}<article><p>{text}</p></article></body>"


def text_in(body, media_type="text/html", charset=""):
    return main_text.extract_of(body, "https://a.test/news/today", media_type, charset, {}).content.decode()


async def read(url, characters=50_000, **arguments):
    return await READ.run({"url": url, **arguments}, Call("thread", "ann", result_characters=characters))


async def test_a_page_gives_its_main_text_under_its_title_and_its_last_address(website):
    url = website.serve("/ferry", article(STORY), "text/html")
    result = await read(website.serve("/old", status=301, location=url))
    assert result == ToolResult(STORY.strip(), sources=[Source("Ferry", url=url)])


def test_links_are_whole_addresses():
    links = '<a href="more?a=1&amp;b=2">more</a> <a href="#top">up</a> <a href="javascript:go()">go</a>'
    assert "[more](https://a.test/news/more?a=1&b=2) up go" in text_in(article(STORY + links).encode())
    based = article(STORY + links, '<base href="/old/">')
    assert "(https://a.test/old/more?a=1&b=2)" in text_in(based.encode())


@pytest.mark.parametrize("path", ["/Mars_(planet)", "/a_b_c*d?e=[1]&f=~", "/東京 1"])
def test_a_link_can_be_followed_as_the_text_gives_it(path):
    text = text_in(article(f'{STORY} <a href="{path}">more</a>.').encode())
    assert stands_in(canonical(f"https://a.test{path}"), text)


def test_a_page_that_only_leads_on_says_where():
    page = b'<html><head><meta http-equiv="Refresh" content="0; URL=../new"></head></html>'
    assert text_in(page) == "This page leads on to <https://a.test/new>."


@pytest.mark.parametrize(
    ("words", "encoding", "header", "meta"),
    [
        ("Паром уходит", "cp1251", "windows-1251", ""),
        ("Паром уходит", "koi8-r", "", "koi8-r"),
        ("渡し船は①番", "cp932", "Shift_JIS", ""),
        ("渡し船は一番", "euc-jp", "", "EUC-JP"),
        ("“Fähre” für 5 €", "cp1252", "iso-8859-1", ""),
        ("“Fähre” für 5 €", "cp1252", "", "iso-8859-1"),
        ("Fähre", "utf-8", "", ""),
        ("Fähre", "utf-8", "nonsense", ""),
        ("Fähre", "utf-16", "", ""),
    ],
)
def test_a_page_is_read_in_its_encoding(words, encoding, header, meta):
    page = article(f"{words} {STORY}", f'<meta charset="{meta}">' if meta else "")
    assert words in text_in(page.encode(encoding), charset=header)


def test_json_and_plain_text_stay_as_they_are():
    body = '{"tag": "<b>é</b>"}'
    assert text_in(body.encode(), "application/json") == body
    assert text_in(body.encode("latin-1"), "text/plain", "latin1") == body


async def test_a_long_pdf_comes_in_parts_that_fit_and_name_their_pages(website):
    url = website.serve("/manual", manual(3, {3: "The code is 4711."}), "application/octet-stream")
    texts, start = [], 0
    while start is not None:
        result = await read(url, 2_000, start=start)
        texts.append(result.text)
        assert len(result.text) <= 2_000
        assert re.match(r"\[Page (\d)\]\nStep \1\.", texts[-1])
        start = (found := re.search(r"start=(\d+)", result.text)) and int(found[1])
    steps = re.findall(r"Step (\d\.\d+): crates .* dusk", "".join(texts))
    assert steps == [f"{page}.{n}" for page in (1, 2, 3) for n in range(40)]
    assert "4711" in texts[-1]
    assert website.paths == ["/manual"]


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (
            '<html><title>App</title><div id="app"></div><script src="a.js"></script>',
            "text/html",
            "JavaScript",
        ),
        (picture(), "image/png", "an image"),
        (b"%PDF-1.7 and no more", "application/pdf", "damaged"),
    ],
    ids=["script", "image", "pdf"],
)
async def test_what_has_no_text_says_why(website, body, kind, cause):
    with pytest.raises(ToolError, match=cause):
        await read(website.serve("/", body, kind))
