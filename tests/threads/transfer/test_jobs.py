from dataclasses import asdict

import pytest
from django.utils import timezone

from threads.refusals import Busy
from threads.transfer.api import Import as Described
from threads.transfer.models import Import
from threads.transfer.progress import DEAD_AFTER, begin_import, fail_silent_imports
from threads.transfer.report import Report


def test_an_import_is_its_users_alone_and_blocks_another_until_it_is_found_dead(team):
    job = begin_import(team.owner.user, asdict(Report()))
    assert team.editor.send("GET", f"imports/{job.id}/").status_code == 404
    assert team.editor.send("GET", "imports/").json()["results"] == []
    with pytest.raises(Busy):
        begin_import(team.owner.user, asdict(Report()))
    Import.objects.update(alive_at=timezone.now() - DEAD_AFTER * 2)
    shown = team.owner.send("GET", f"imports/{job.id}/").json()
    assert (shown["status"], shown.keys()) == ("failed", Described().fields.keys())
    assert "stopped before its end" in shown["error"]
    latest = begin_import(team.owner.user, asdict(Report()))
    pages = team.owner.pages("imports/?limit=1")
    assert [page[0]["id"] for page in pages] == [str(latest.id), str(job.id)]


def test_a_silent_import_fails_though_nobody_asks_for_it(team):
    silent, alive = (begin_import(person.user, asdict(Report())) for person in (team.owner, team.editor))
    Import.objects.filter(id=silent.id).update(alive_at=timezone.now() - DEAD_AFTER * 2)
    fail_silent_imports()
    assert dict(Import.objects.values_list("id", "status")) == {silent.id: "failed", alive.id: "running"}
