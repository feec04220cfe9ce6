import zipfile

from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.threads.transfer.samples import claude, encoded


def test_history_comes_in_and_goes_out_on_the_settings_page(tabs, site):
    page = tabs.at(site.create_user(), "/accounts/settings/").page

    def send(content):
        page.get_by_label("The export").set_input_files({"name": "a", "mimeType": "", "buffer": content})
        page.get_by_role("button", name="Import").click()

    # Padded, so that the server takes it for a large body.
    send(encoded([claude("Q", "A"), {"title": "<b>Torn</b>", "mapping": 7}]) + b" " * 5 * 2**20)
    expect(page.locator("#import-status")).to_contain_text("Threads added: 1.")
    expect(page.locator("#import-notes")).to_contain_text("<b>Torn</b>")
    assert violations(page) == []
    send(b'[{"name": "Cu')
    expect(page.locator("#import-status")).to_contain_text("cut off")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"Bread" in archive.read(archive.namelist()[1])
