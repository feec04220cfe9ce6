import asyncio
import os

import psutil
import pytest
import uvloop

from sessions_core.programs import Program
from tests.support.client import wait_for


@pytest.fixture(params=[asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def run(request):
    return request.param


async def shell(script):
    return await Program.start(["sh", "-c", script], {"PATH": os.environ["PATH"]}, 1000)


def test_its_streams_are_pipes_and_it_inherits_no_other_descriptor(run):
    async def talk(descriptor):
        program = await shell(
            f"read x; echo $x >/dev/stdout; [ -e /dev/fd/{descriptor} ] || echo no >/dev/stderr"
        )
        program.stdin.write(b"Hello\n")
        said = await program.stdout.read()
        await program.exited.wait()
        await program.end()
        return said, program.last_words, program.status

    with open(os.devnull) as file:  # noqa: PTH123
        os.set_inheritable(file.fileno(), True)
        assert run(talk(file.fileno())) == (b"Hello\n", "no\n", 0)


def test_ending_it_ends_its_children_and_closes_its_pipes(run):
    async def end():
        await (await shell("true")).end()  # uvloop opens a spare descriptor with its first stream.
        before = psutil.Process().num_fds()
        program = await shell("sleep 100 & echo $!; read x")
        child = psutil.Process(int(await program.stdout.readline()))
        await program.end()
        for _ in range(3):
            await asyncio.sleep(0)
        return child, psutil.Process().num_fds() - before

    child, opened = run(end())
    assert opened <= 0

    def is_gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(is_gone, "the grandchild to end")
