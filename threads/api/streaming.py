import asyncio
from collections.abc import AsyncIterator

from django.http import FileResponse


class StreamedFile(FileResponse):
    """Under ASGI, Django would read the whole file into memory before sending any of it."""

    block_size = 2**18

    async def __aiter__(self) -> AsyncIterator[bytes]:
        blocks = iter(self)
        while block := await asyncio.to_thread(next, blocks, b""):
            yield block
