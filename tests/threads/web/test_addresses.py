import pytest

from threads.web.addresses import canonical, stands_in


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        (" HTTPS://Example.TEST:443#top", "https://example.test/"),
        ("example.test:8443/a b?q=é", "https://example.test:8443/a%20b?q=%C3%A9"),
        ("http://straße.test/a%2Fb?s=%2f%61", "http://xn--strae-oqa.test/a%2Fb?s=%2f%61"),
        ("http://[::1]:81/x\u202e", "http://[::1]:81/x%E2%80%AE"),
    ],
)
def test_an_address_has_one_spelling_which_hides_nothing(written, sent):
    assert canonical(written) == canonical(sent) == sent


@pytest.mark.parametrize(
    "written",
    [
        "",
        "file:///a",
        "ftp://a.test",
        "http://u:p@a.test",
        "http://a.test:0",
        "http://a.test:99999",
        "http://[",
        "http://a b/",
        "a.test/" + "x" * 8000,
    ],
    ids=lambda written: written[:20],
)
def test_what_is_no_plain_web_address_is_refused(written):
    with pytest.raises(ValueError, match=r"\w"):
        canonical(written)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Read https://a.test/x, please", "https://a.test/x"),
        ("(see https://a.test/x?y=1#z).", "https://a.test/x?y=1"),
        ("[it](https://a.test/Mars_(planet)) and", "https://a.test/Mars_(planet)"),
        ("[https://b.test](https://a.test)", "https://a.test/"),
        ("**https://a.test/x**", "https://a.test/x"),
        ("https://a.test/Acme_Inc..", "https://a.test/Acme_Inc."),
        ('{"url": "https://a.test/x"}', "https://a.test/x"),
        ("what is on A.test/news?", "https://a.test/news"),
        ("what is on a.test", "http://a.test/"),
        ("请读https://a.test/x这页。", "https://a.test/x"),
        ("https://bücher.test/東京。", "https://xn--bcher-kva.test/%E6%9D%B1%E4%BA%AC"),
        ("http://[::1]:81/x", "http://[::1]:81/x"),
    ],
)
def test_an_address_is_found_in_prose(text, address):
    assert stands_in(address, text)


@pytest.mark.parametrize(
    "address",
    [
        *[
            "https://a.test/page?x=secret",
            "https://a.test/page/secret",
            "https://a.test/pag",
            "https://a.test/",
        ],
        *["https://secret.a.test/page", "https://a.test.b.test/page", "https://a.test:8443/page"],
        *[
            "https://a.test/Page",
            "https://a.test/p%61ge",
            "https://a.test/secret/../page",
            "http://a.test/page",
        ],
        "https://mail.test/",
    ],
)
def test_any_change_that_a_server_could_see_makes_another_address(address):
    assert not stands_in(canonical(address), "Read https://a.test/page for ann@mail.test")
