import gzip

from agentsite.server.static_files import KEPT_VERSIONS, collect

STYLE = "/static/admin/css/base.css"


def test_static_files_are_served_compressed_and_checked_on_every_load(site):
    first = site.fetch(STYLE, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(first.body) == site.fetch(STYLE).body
    assert first.headers["Cache-Control"] == "no-cache"
    assert site.fetch(STYLE, headers={"If-None-Match": first.headers["ETag"]}).status == 304
    assert site.fetch(STYLE, headers={"If-None-Match": 'W/"another release"'}).status == 200


def test_each_release_gets_its_own_folder_and_old_ones_go(tmp_path):
    source, root = tmp_path / "app.js", tmp_path / "static"
    for release in range(KEPT_VERSIONS + 2):
        source.write_text(f"release {release}")
        folder = collect({"page/app.js": source}, root)
        assert (folder / "page/app.js").read_text() == f"release {release}"
    assert collect({"page/app.js": source}, root) == folder
    assert len(list(root.iterdir())) == KEPT_VERSIONS
