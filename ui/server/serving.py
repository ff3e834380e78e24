"""What the web server does besides Streamlit's pages: its routes in order, and tidying up."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.middleware import Middleware

from core.limits import MEGABYTE
from core.parallel import one_core_each

from ..session.allowance import upload_limit
from ..session.catalogue import catalogue
from ..session.memory import server_memory
from . import front, gate, glimpses, guards, offer, proxies, streamlit_private, transfers

TIDY_SECONDS = 20


MIDDLEWARE = [
    Middleware(layer)
    for layer in (
        guards.own_site,
        proxies.sub_path,
        proxies.socket_check,
        gate.Gate,
        transfers.file_routes,
        offer.offer_route,
        glimpses.glimpse_route,
        front.static_files,
    )
]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    one_core_each()
    streamlit_private.send_without_delay()
    streamlit_private.send_in_batches()
    catalogue()
    _tell_the_limits()
    gc.collect()
    gc.freeze()  # what is loaded by now stays, so later collections need not look at it
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()


def _tell_the_limits() -> None:
    budget, upload = server_memory().budget / (1024 * MEGABYTE), upload_limit() / MEGABYTE
    print(f"It keeps within {budget:,.1f} GB of memory (--memory), and takes uploads of {upload:,g} MB.", flush=True)


async def _tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        streamlit_private.expire_sessions()
        gc.collect()
        await asyncio.to_thread(server_memory().tidy)
