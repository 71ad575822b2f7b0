"""HTTP clients that cost less than the server does, each on one connection of its own."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Load:
    """`latencies` has the seconds that each successful request took."""

    latencies: list[float] = field(default_factory=list)
    seconds: float = 0


def request(path: str, body: str) -> bytes:
    head = (
        f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body.encode())}\r\n\r\n"
    )
    return (head + body).encode()


def drive(port: int, requests: Iterable[bytes], seconds: float) -> Load:
    """A client for each request, which repeats it until the time is up. All must succeed."""

    async def run() -> Load:
        loop, load, began = asyncio.get_running_loop(), Load(), time.perf_counter()
        clients = [_Client(message, load, began + seconds) for message in requests]
        for client in clients:
            await loop.create_connection(lambda made=client: made, "127.0.0.1", port)
        await asyncio.gather(*(client.done for client in clients))
        load.seconds = time.perf_counter() - began
        return load

    return asyncio.run(run())


class _Client(asyncio.Protocol):
    def __init__(self, message: bytes, load: Load, until: float) -> None:
        self.done = asyncio.get_running_loop().create_future()
        self._message, self._load, self._until = message, load, until

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._send()

    def data_received(self, data: bytes) -> None:
        if self._left is None:
            self._head += data
            head, blank, data = self._head.partition(b"\r\n\r\n")
            if not blank:
                return
            if not head.startswith(b"HTTP/1.1 200"):
                self.done.set_exception(RuntimeError(f"a call failed: {self._head[:500]!r}"))
                return
            self._left = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
        self._left -= len(data)
        if self._left:
            return
        now = time.perf_counter()
        self._load.latencies.append(now - self._sent)
        if now < self._until:
            self._send()
        else:
            self.done.set_result(None)
            self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        if not self.done.done():
            self.done.set_exception(ConnectionError(f"the server hung up: {error}"))

    def _send(self) -> None:
        self._head, self._left, self._sent = b"", None, time.perf_counter()
        self._transport.write(self._message)
