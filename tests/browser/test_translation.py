"""Follows the steps in docs/accessibility.md, on a copy of the source."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed.")
def test_every_string_is_extracted_and_a_catalogue_turns_the_page(own_site, tabs):
    (own_site.data_dir / "locale").mkdir(parents=True)
    for folder in ("threads/static/threads/js", "templates"):
        shutil.copytree(ROOT / folder, own_site.folder / folder)
    for domain in ("django", "djangojs"):
        made = own_site.run("makemessages", "-l", "ar", "-d", domain, "--no-wrap", "--ignore", "data")
        assert made.returncode == 0, made.stderr
    catalogues = own_site.data_dir / "locale/ar/LC_MESSAGES"

    source = "\n".join(path.read_text() for path in own_site.folder.glob("threads/**/*.js"))
    written = set(re.findall(r'gettext\(\s*"((?:[^"\\]|\\.)+)"', source))
    extracted = set(re.findall(r'^msgid "(.+)"', (catalogues / "djangojs.po").read_text(), re.MULTILINE))
    assert len(written) > 150
    assert written - extracted == set()

    for domain, text, arabic in (
        ("djangojs", "New chat", "محادثة جديدة"),
        ("django", "Not found", "غير موجود"),
    ):
        path = catalogues / f"{domain}.po"
        path.write_text(path.read_text().replace(f'"{text}"\nmsgstr ""', f'"{text}"\nmsgstr "{arabic}"'))
        subprocess.run(["msgfmt", "-o", path.with_suffix(".mo"), path], check=True)

    user = own_site.start().create_user()
    page = tabs.open(user, locale="ar-EG").page
    expect(page.locator(".sidebar .new-chat")).to_contain_text("محادثة جديدة")
    expect(page.locator("html[lang=ar][dir=rtl]")).to_be_attached()
    assert page.locator(".sidebar").bounding_box()["x"] > page.locator("main").bounding_box()["x"]
    assert (
        "غير موجود" in page.request.get(f"{own_site.url}/nothing", headers={"Accept-Language": "ar"}).text()
    )
    # Django knows Hebrew, but this site has no words in it.
    expect(tabs.open(user, locale="he").page.locator("html[lang=en][dir=ltr]")).to_be_attached()
