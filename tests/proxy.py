"""Poor wifi, on loopback: a proxy that delays every byte and can cut every connection."""

import asyncio
import contextlib
import threading


class Proxy:
    def __init__(self, port, round_trip=0.3):
        self.target, self.delay, self.writers, self.cuts = port, round_trip / 2, set(), 0
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever)

    def __enter__(self):
        self.thread.start()
        self.server = self._call(asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self._call(self._close())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def cut(self):
        """What was on its way, in either direction, is lost."""
        self.cuts += 1
        self._call(self._cut())

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)

    async def _cut(self):
        while self.writers:
            self.writers.pop().transport.abort()

    async def _close(self):
        self.server.close()
        await self._cut()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*others, return_exceptions=True)

    async def _connect(self, near_reader, near_writer):
        self.writers.add(near_writer)
        with contextlib.suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            self.writers.add(far_writer)
            await asyncio.gather(self._carry(near_reader, far_writer), self._carry(far_reader, near_writer))
        near_writer.close()

    async def _carry(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while data := await queue.get():
                await asyncio.sleep(data[0] - self.loop.time())
                if not writer.is_closing():
                    writer.write(data[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                queue.put_nowait((self.loop.time() + self.delay, data))
        queue.put_nowait(None)
        await delivering
