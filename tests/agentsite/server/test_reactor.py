"""The reactor uses two private names of Twisted's, `_writers` and `_readOrWrite`."""

import json
import subprocess
import sys

from tests.agentsite.server import reactor_probe


def write(size):
    command = [sys.executable, "-m", reactor_probe.__name__, str(size)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=30).stdout)


def test_a_small_write_leaves_without_the_socket_being_watched():
    assert write(100) == {"received": 100, "watched": False, "still_watched": False}


def test_a_large_write_has_the_socket_watched_until_all_of_it_has_left():
    assert write(2**22) == {"received": 2**22, "watched": True, "still_watched": False}
