"""The command line of `agentsite acp`."""

import logging
import os
import stat
import sys
from argparse import ArgumentParser, ArgumentTypeError
from urllib.parse import urlsplit

from agentsite.server.garbage_collection import long_lived_imports

HELP = "Lets an editor use a site's threads, over the Agent Client Protocol. Set AGENTSITE_TOKEN."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--url", required=True, type=_site_url, help="the site's address, as in a browser")
    parser.add_argument("--agent", help="the agent of new threads")


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="agentsite acp", description=HELP)
    add_arguments(parser)
    run(**vars(parser.parse_args(arguments)))


def run(url: str, agent: str | None) -> None:
    if not (_is_stream(0) and _is_stream(1)):
        sys.exit("agentsite acp: an editor starts this command, with pipes as its input and output.")
    logging.basicConfig(format="agentsite acp: %(message)s")
    with long_lived_imports():
        import asyncio

        from agentsite.editor.bridge import serve
    try:
        asyncio.run(serve(url, os.environ.get("AGENTSITE_TOKEN", "").strip(), agent))
    except KeyboardInterrupt:
        sys.exit(130)


def _site_url(text: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in url.netloc or "?" in text or "#" in text:
        raise ArgumentTypeError("give an address like https://example.com/chat/, with no password or query")
    return text.rstrip("/") + "/"


def _is_stream(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) or os.isatty(descriptor)
