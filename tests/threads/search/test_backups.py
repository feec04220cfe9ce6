import pytest
from django.db import connection

from agentsite.backups import database
from tests.threads.search.test_finding import found, told


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own backup tools")
def test_a_restore_brings_back_the_index_of_its_moment(transactional_db, owner, tmp_path):
    live, backup = connection.settings_dict["NAME"], tmp_path / "backup.sqlite3"
    kept = told(owner, "walrus")
    database.copy(live, backup)
    told(owner, "walrus narwhal")

    assert database.is_sound(backup)
    database.outnumber(backup, live)
    database.replace(live, backup, tmp_path / "before.sqlite3")

    assert (found(owner, "walrus"), found(owner, "narwhal")) == ([kept], [])
    later = told(owner, "narwhal")
    assert found(owner, "narwhal") == [later]
