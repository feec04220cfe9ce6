"""The `mcp` library's own client, for a running site."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.client import PATIENCE


@asynccontextmanager
async def connected(url, token, mode="auto", verify=True):
    headers = {"Authorization": f"Bearer {token}"}
    http = httpx2.AsyncClient(headers=headers, timeout=3 * PATIENCE, verify=verify, trust_env=False)
    async with http:
        # The site imports the library now, which on a busy machine outlasts the client's 10 s to connect.
        await http.post(url, json={"jsonrpc": "2.0", "id": 0, "method": "ping"})
        async with Client(streamable_http_client(url, http_client=http), mode=mode) as client:
            yield client


async def use(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content
