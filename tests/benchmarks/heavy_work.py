"""What one person may do that is heavy. Each prepares, does its work in `scene.measured()`, and may then
yield figures of its own, as a name, a value, a unit and a limit."""

import asyncio
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlencode

import aiohttp
import docx
from websockets.exceptions import ConnectionClosed

from tests.benchmarks.paced_model import HOLD, calling
from tests.benchmarks.prose import vocabulary
from tests.support.client import wait_for
from tests.support.files import picture, saved, stock_project, upload, zipped

LONG = 190_000
PATIENCE = 300
DATABASE_BYTES = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


def tools(scene):
    """150 calls with results of 5 KB, watched on a lean feed."""
    thread, received = scene.person.new_thread(), 0
    before = scene.ask_database(DATABASE_BYTES)
    with scene.measured(), scene.person.socket() as socket:
        socket.send(json.dumps({"type": "open", "thread": thread, "lean": True}))
        socket.send(
            json.dumps({"type": "prompt", "thread": thread, "text": calling("read_page", {}, 10, 15)})
        )
        while '"turn.finished"' not in (frame := socket.recv(PATIENCE)):
            received += len(frame)
    assert sum(p.get("is_error") is False for p in scene.person.messages(thread)[-1]["parts"]) == 150
    yield "stored for 0.75 MB of results", (scene.ask_database(DATABASE_BYTES) - before) / 1e6, "MB", 5
    yield "sent to the viewer", received / 1e6, "MB", 2


def tabs(scene):
    """300 come back at the same instant. Each opens a thread and fetches the page's lists."""
    _wait_for_import(scene.person, _export(30, 10))
    threads = [thread["id"] for thread in scene.person.get("threads/")["results"]]

    async def come_back(browser, thread):
        socket = await browser.ws_connect("/ws/")
        await socket.send_json({"type": "open", "thread": thread, "lean": True})
        for name in ("agents", "projects", "threads"):
            await (await browser.get(f"/api/v1/{name}/", raise_for_status=True)).read()
        while (await socket.receive_json())["type"] != "snapshot":
            pass

    async def all_at_once():
        options = {"headers": scene.person.headers, "connector": aiohttp.TCPConnector(limit=0)}
        async with aiohttp.ClientSession(scene.site.url, **options) as browser:
            await asyncio.gather(*(come_back(browser, thread) for thread in threads * 10))

    with scene.measured():
        asyncio.run(all_at_once())
    yield "until all are back", scene.seconds, "s", 8
    yield "the server's OS threads", scene.most_threads, "threads", 100


def flood(scene):
    """1,200 prompts over six sockets, until each is accepted or refused, or its socket is closed."""
    threads = [scene.person.new_thread() for _ in range(25)] * 8

    def pour(socket):
        with suppress(ConnectionClosed):
            for ref, thread in enumerate(threads):
                socket.send(json.dumps({"type": "prompt", "thread": thread, "text": "1", "ref": ref}))
            waiting = len(threads)
            while waiting:
                waiting -= "ref" in json.loads(socket.recv(PATIENCE))

    with scene.measured(), ExitStack() as stack, ThreadPoolExecutor(6) as pool:
        list(pool.map(pour, [stack.enter_context(scene.person.socket()) for _ in range(6)]))
        _wait_for_index(scene)


def fork(scene):
    """Of a thread that holds twelve long prompts."""
    thread = scene.person.new_thread()
    for _ in range(12):
        scene.person.post(f"threads/{thread}/messages/?wait=60", text=_text(LONG))
    _wait_for_index(scene)
    with scene.measured():
        scene.person.post(f"threads/{thread}/fork/")
        _wait_for_index(scene)


def history(scene):
    """An import of 200 conversations, and of one with 2,000 messages."""
    export = _export(200, 10) + _export(1, 2000)
    with scene.measured():
        _wait_for_import(scene.person, export)
        _wait_for_index(scene)


def chinese(scene):
    """One long prompt, which has no spaces to split it at."""
    thread, text = scene.person.new_thread(), "".join(map(chr, random.choices(range(0x4E00, 0x7000), k=LONG)))
    with scene.measured():
        scene.person.post(f"threads/{thread}/messages/?wait=60", text=text)
        _wait_for_index(scene)


def subagents(scene):
    """Eight start eight each, and the whole tree is stopped."""
    thread = scene.person.new_thread()
    prompt = calling("spawn_agent", {"task": calling("spawn_agent", {"task": HOLD}, 8)}, 8)
    tree = "SELECT count(*) FROM threads_thread WHERE parent_id IS NOT NULL"
    with scene.measured():
        scene.person.prompt(thread, prompt)
        wait_for(lambda: scene.ask_database(tree) == 72, "the subagents", PATIENCE)
        scene.person.post(f"threads/{thread}/cancel/")
        wait_for(lambda: not scene.ask_database(f"{tree} AND status != 'idle'"), "their end", PATIENCE)


def account(scene):
    """One with 1,000 threads is deleted, until the last of them has been purged."""
    _wait_for_import(scene.person, _export(1000, 2))
    secret = "s" * 32
    form = urlencode({"confirmation": scene.person.username, "csrfmiddlewaretoken": secret})
    headers = {
        "Cookie": f"sessionid={scene.session}; csrftoken={secret}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    imported = "SELECT count(*) FROM threads_thread WHERE title = 'Imported'"
    with scene.measured():
        assert scene.site.fetch("/accounts/delete/", "POST", form, headers).status == 302
        wait_for(lambda: not scene.ask_database(imported), "the threads to go", PATIENCE)


def documents(scene):
    """Six uploads at once, each of a Word file with 60,000 paragraphs."""
    document = docx.Document()
    last = document.add_paragraph()
    for _ in range(60_000):
        last.insert_paragraph_before(_text(40))
    data = saved(document.save)
    with scene.measured(), ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda number: upload(scene.person, f"{number}.docx", data), range(6)))
    assert [reply.json().get("kind") for reply in replies] == ["text"] * 6, replies


def photo(scene):
    """A PNG of 64 megapixels, the most that is read, and one of 108."""
    files = [picture(size=size, compress_level=1) for size in ((8_000, 8_000), (12_000, 9_000))]
    with scene.measured():
        replies = [upload(scene.person, "wall.png", data) for data in files]
    assert [reply.json().get("kind") for reply in replies] == ["image", "unusable"], replies
    yield "the largest child process", scene.largest_child / 1e6, "MB", 400


def queue(scene):
    """Forty long prompts wait behind an answer, and a tab opens the thread."""
    thread, texts = scene.person.new_thread(), [HOLD, *(_text(LONG) for _ in range(40))]
    with scene.measured(), scene.person.socket() as socket:
        for text in texts:
            scene.person.prompt(thread, text)
        socket.send(json.dumps({"type": "open", "thread": thread, "lean": True}))
        while '"snapshot"' not in (frame := socket.recv(PATIENCE)):
            pass
    yield "the snapshot", len(frame.encode()) / 1e6, "MB", 2


def files(scene):
    """A zip of 1,000 text files is added to a project, and indexed with the default model."""
    archive = zipped({f"{number}.txt": _text(1_000) for number in range(1_000)})
    with scene.measured():
        project = stock_project(scene.person, {"all.zip": archive})
        while (counts := scene.person.get(f"projects/{project}/files/?limit=1")["counts"])["indexing"]:
            time.sleep(1)
    assert counts["ready"] == 1_000, counts
    yield "until all are ready", scene.seconds, "s", None


WORK = {
    work.__name__: work
    for work in (
        tools,
        tabs,
        flood,
        fork,
        history,
        chinese,
        subagents,
        account,
        documents,
        photo,
        queue,
        files,
    )
}


def _text(length):
    return " ".join(random.choices(vocabulary(), k=length // 4))[:length]


def _export(conversations, length):
    """As Claude writes one."""

    def messages():
        return [{"sender": ("human", "assistant")[n % 2], "text": _text(400)} for n in range(length)]

    return [
        {"uuid": random.randbytes(16).hex(), "name": "Imported", "chat_messages": messages()}
        for _ in range(conversations)
    ]


def _wait_for_import(person, export):
    job = upload(person, "conversations.json", json.dumps(export).encode(), "imports/").json()
    while job["status"] == "running":
        time.sleep(0.25)
        job = person.get(f"imports/{job['id']}/")
    assert job["added"] == len(export), job


def _wait_for_index(scene):
    """Long text is indexed in the background, which is part of the work."""
    unfinished = "SELECT count(*) FROM threads_searchentry WHERE whole IS NULL"
    wait_for(lambda: not scene.ask_database(unfinished), "the index", PATIENCE)
