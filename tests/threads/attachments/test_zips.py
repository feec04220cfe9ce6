from io import BytesIO

import pytest

from tests.threads.transfer.samples import zipped
from threads.attachments.zips import DAMAGE, open_zip


def test_a_zip_that_lost_bytes_in_its_middle_counts_as_damaged():
    whole = zipped({"a.txt": b"first", "b.txt": b"second"})
    assert open_zip(BytesIO(whole)).read("a.txt") == b"first"
    with pytest.raises(DAMAGE):
        open_zip(BytesIO(whole[:10] + whole[20:]))
