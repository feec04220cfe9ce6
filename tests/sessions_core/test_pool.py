import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from sessions_core.pool import MOST_WAITING, LineFull, Pool, Work
from tests.support.client import wait_for

ENDLESS = ["sleep", "600"]


@pytest.fixture
def pool():
    return Pool(4)


@pytest.fixture
def hold(pool):
    jobs = []

    def submit(person, count=1, **options):
        jobs.extend(pool.submit(person, Work(ENDLESS, **options)) for _ in range(count))
        return jobs[-count:]

    yield submit
    for job in reversed(jobs):
        job.cancel()
    wait_for(lambda: not pool.running(), "the children to end")


def seated(pool):
    return sorted(job.person for job in pool.running())


def has_died(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def with_a_child(folder):
    return ["sh", "-c", f"sleep 600 & echo $$ $! > {folder}/new; mv {folder}/new {folder}/pids; wait"]


def pids_in(folder):
    wait_for((folder / "pids").exists, "the child")
    return [int(pid) for pid in (folder / "pids").read_text().split()]


def test_a_job_gives_its_output_its_errors_and_its_status(pool):
    ended = pool.submit("ann", Work(["sh", "-c", "cat; echo oh >&2; exit 3"], b"x" * 300_000)).result()
    assert (ended.status, ended.output, ended.errors, ended.exceeded) == (3, b"x" * 300_000, b"oh\n", None)


def test_two_busy_people_leave_a_seat_for_a_third(pool, hold):
    hold("ann", 6)
    hold("bob", 6)
    assert seated(pool) == ["ann", "ann", "bob"]
    assert pool.submit("cat", Work(["echo", "hello"])).result(20).output == b"hello\n"


def test_a_freed_seat_goes_round_the_people_who_wait(pool, hold):
    first = hold("ann", 1) + hold("bob") + hold("cat") + hold("dan")
    later, (newcomer,) = hold("ann", 3), hold("eve")
    first[0].cancel()
    wait_for(lambda: newcomer in pool.running(), "eve's turn")
    newcomer.cancel()
    wait_for(lambda: later[0] in pool.running(), "ann's turn")


def test_lasting_work_leaves_half_of_the_seats_and_holds_up_no_short_work(pool, hold):
    for person in ("ann", "bob", "cat"):
        hold(person, lasting=True)
    assert seated(pool) == ["ann", "bob"]
    assert pool.submit("cat", Work(["true"])).result(20).status == 0


def test_one_persons_line_has_an_end_and_a_cancelled_job_leaves_it(hold):
    jobs = hold("ann", 2 + MOST_WAITING)
    with pytest.raises(LineFull):
        hold("ann")
    jobs[-1].cancel()
    hold("ann")


def test_a_child_has_a_lower_priority(pool, tmp_path):
    job = pool.submit("ann", Work(with_a_child(tmp_path)))
    child, ours = psutil.Process(pids_in(tmp_path)[0]), os.nice(0)
    wait_for(lambda: child.nice() >= min(ours + 12, 19), "the priority to fall")
    job.cancel()


def test_a_child_is_killed_at_its_limits(pool):
    assert pool.submit("ann", Work(ENDLESS, seconds=0.01)).result(20).exceeded == "seconds"
    ended = pool.submit("ann", Work(["yes"], output_bytes=4)).result(20)
    assert (ended.exceeded, ended.output) == ("output_bytes", b"y\ny\n")


def test_a_job_ends_with_its_child_whatever_that_left_running(pool):
    left = int(pool.submit("ann", Work(["sh", "-c", "sleep 600 & echo $!"])).result(20).output)
    wait_for(lambda: has_died(left), "what was left to die")


def test_a_command_that_cannot_start_raises_and_frees_its_seat(pool, tmp_path):
    with pytest.raises(FileNotFoundError):
        pool.submit("ann", Work([str(tmp_path / "missing")])).result(20)
    assert pool.running() == []


async def test_cancelling_the_task_that_awaits_a_job_kills_its_children(pool, tmp_path):
    async def run(command):
        return await pool.submit("ann", Work(command))

    assert (await run(["echo", "hello"])).output == b"hello\n"
    task = asyncio.create_task(run(with_a_child(tmp_path)))
    pids = await asyncio.to_thread(pids_in, tmp_path)
    task.cancel()
    await asyncio.to_thread(wait_for, lambda: all(map(has_died, pids)), "the children to die")


def test_children_and_their_children_die_with_a_killed_server(tmp_path):
    script = "import sys; from sessions_core.pool import *; pool.submit(1, Work(sys.argv[1:])).result()"
    with subprocess.Popen([sys.executable, "-c", script, *with_a_child(tmp_path)]) as server:
        pids = pids_in(tmp_path)
        server.kill()
    wait_for(lambda: all(map(has_died, pids)), "the children to die")


def test_input_from_a_function_is_written_only_once_the_work_has_a_seat(pool, hold):
    first, _second = hold("ann", 2)
    written = []
    job = pool.submit("ann", Work(["cat"], lambda file: written.append(file.write(b"late"))))
    assert written == []
    first.cancel()
    assert job.result().output == b"late"
