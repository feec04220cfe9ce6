"""A bot that follows one thread, and approves the agent's calls of the tools that you name.

Set AGENTSITE_TOKEN, and AGENTSITE_URL unless the site is at http://127.0.0.1:8000.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SITE = os.environ.get("AGENTSITE_URL", "http://127.0.0.1:8000").rstrip("/")
SILENCE_SECONDS = 60
"""The server sends a comment every 15 seconds, so a longer silence is a dead connection."""


def call(thread: str, path: str, **body: str) -> Any:
    headers = {"Authorization": f"Bearer {os.getenv('AGENTSITE_TOKEN')}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    return urlopen(Request(f"{SITE}/api/v1/threads/{thread}/{path}", data, headers), timeout=SILENCE_SECONDS)


def frames(thread: str) -> Iterator[Any]:
    """A snapshot, which holds any open question, and then each event."""
    with call(thread, "events/") as stream:
        yield from (json.loads(line.removeprefix(b"data:")) for line in stream if line.startswith(b"data:"))


def tool_asked_about(thread: str, question: dict[str, Any]) -> str | None:
    with call(thread, "messages/?limit=1") as response:
        parts = [part for message in json.load(response)["results"] for part in message["parts"]]
    return next((part["name"] for part in parts if part.get("id") == question["call"]), None)


def watch(thread: str, tools: list[str]) -> None:
    for frame in frames(thread):
        question = frame.get("question")
        if question and question["kind"] == "approval":
            tool = tool_asked_about(thread, question)
            if tool in tools:
                call(thread, "answer/", question=question["id"], text="once").close()
            print(f"{'Approved' if tool in tools else 'Left to a person'}: {tool}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thread")
    parser.add_argument("tools", nargs="+")
    options = parser.parse_args()
    while True:
        try:
            watch(options.thread, options.tools)
        except HTTPError as error:
            # A 409 means that a person answered first. That passes, as a restart does.
            if error.code < 500 and error.code != 409:
                sys.exit(f"{error.code}: {error.read().decode()}")
        except (OSError, HTTPException) as error:
            print(f"Reconnecting: {error}", file=sys.stderr)
        time.sleep(1)


if __name__ == "__main__":
    main()
