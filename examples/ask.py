"""Asks the agent one question in a new thread, and prints the answer.

Set AGENTSITE_TOKEN, and AGENTSITE_URL unless the site is at http://127.0.0.1:8000.
"""

import argparse
import json
import os
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

SITE = os.environ.get("AGENTSITE_URL", "http://127.0.0.1:8000").rstrip("/")


def post(path: str, **body: str) -> Any:
    headers = {"Authorization": f"Bearer {os.getenv('AGENTSITE_TOKEN')}", "Content-Type": "application/json"}
    with urlopen(Request(f"{SITE}/api/v1/{path}", json.dumps(body).encode(), headers)) as response:
        return json.load(response)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument("--wait", type=int, default=120, metavar="SECONDS")
    options = parser.parse_args()
    try:
        thread = post("threads/")["id"]
        result = post(f"threads/{thread}/messages/?wait={options.wait}", text=options.question)
    except HTTPError as error:
        sys.exit(f"{error.code}: {error.read().decode()}")
    except URLError as error:
        sys.exit(f"{SITE} doesn't answer: {error.reason}")
    if result.get("reason") in (None, "cancelled"):
        sys.exit(f"There is no finished answer. See {SITE}/t/{thread}/")
    print(result["text"])


if __name__ == "__main__":
    main()
