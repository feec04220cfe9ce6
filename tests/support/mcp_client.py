"""The `mcp` library's own client, for a running site."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.client import PATIENCE


@asynccontextmanager
async def connected(url, token, mode="auto", verify=True):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=3 * PATIENCE, verify=verify, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def use(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content
