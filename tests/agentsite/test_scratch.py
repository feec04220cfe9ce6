import subprocess
import sys

from agentsite.scratch import scratch_folder

KILLED = """
import os, pathlib, sys
from agentsite.scratch import scratch_folder
with scratch_folder("work-", pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), 9)
"""


def test_only_the_folders_of_killed_processes_are_removed(tmp_path):
    (other := tmp_path / "work-of-somebody-else").mkdir()
    with scratch_folder("work-", tmp_path) as in_use:
        subprocess.run([sys.executable, "-c", KILLED, tmp_path])
        assert len(list(tmp_path.iterdir())) == 3
        with scratch_folder("work-", tmp_path) as new:
            assert set(tmp_path.iterdir()) == {other, in_use, new}
    assert list(tmp_path.iterdir()) == [other]
