"""The one thread of a worker that changes the index, so that waiting for the disk never holds up a query."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from adlda import _core

Result = TypeVar("Result")
Clicks = list[tuple[str, str, int]]


class Writer:
    def __init__(self, index: _core.Index) -> None:
        self._index = index
        self._thread = ThreadPoolExecutor(1)
        self._turn = asyncio.Lock()
        self._next: tuple[Clicks, asyncio.Task[None]] | None = None

    async def run(self, change: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, change, *arguments)

    async def click(self, clicks: Clicks) -> None:
        """Clicks that arrive while others are being written share the next transaction."""
        if self._next is None:
            waiting: Clicks = []
            self._next = waiting, asyncio.create_task(self._write(waiting))
        waiting, written = self._next
        waiting.extend(clicks)
        await asyncio.shield(written)

    async def _write(self, clicks: Clicks) -> None:
        async with self._turn:
            self._next = None
            await self.run(self._index.click, clicks)
