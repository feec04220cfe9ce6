from datetime import datetime
from itertools import islice

import pytest

from threads.automation.timing import clean_moment, times
from threads.refusals import Invalid


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("0 9 * * 1-5", "2027-03-26T07:00Z", ["03-26 08:00", "03-29 07:00"]),
        # The clocks go forward over 02:30, and then go back over it.
        ("30 2 * * *", "2027-03-27T12:00Z", ["03-28 01:00", "03-29 00:30"]),
        ("0,30 2 * * *", "2027-03-27T12:00Z", ["03-28 01:00", "03-29 00:00"]),
        ("30 2 * * *", "2027-10-30T12:00Z", ["10-31 00:30", "11-01 01:30"]),
        ("30 2 * * *", "2027-10-31T01:10Z", ["11-01 01:30", "11-02 01:30"]),
        ("0 * * * *", "2027-10-30T23:30Z", ["10-31 00:00", "10-31 01:00"]),
    ],
)
def test_cron_keeps_to_the_clocks_across_daylight_saving(cron, after, expected):
    found = islice(times(cron, "Europe/Berlin", datetime.fromisoformat(after)), 2)
    assert [f"{moment:%m-%d %H:%M}" for moment in found] == expected


def test_a_time_without_an_offset_is_read_in_its_zone_unless_the_clocks_skip_it():
    assert clean_moment("2027-10-31T02:30", "Europe/Berlin") == datetime.fromisoformat("2027-10-31T00:30Z")
    with pytest.raises(Invalid, match="skip"):
        clean_moment("2027-03-28T02:30", "Europe/Berlin")
