import sys
import tempfile

import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """Where the runs' folders are made."""
    if sys.platform != "linux":
        pytest.skip("The sandbox needs Linux.")
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder
