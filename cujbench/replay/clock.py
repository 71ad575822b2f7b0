"""Giving the page the time of the recording."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from playwright.async_api import BrowserContext, Error


async def set_clock(context: BrowserContext, now: float) -> None:
    """Make it this Unix time in every open frame, and in each that is loaded later.

    Playwright's clock would take over the page's timers too, which changes how it races.
    """
    function = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    call = f"({function})({round((now - time.time()) * 1000)})"
    await context.add_init_script(call)
    for frame in (frame for page in context.pages for frame in page.frames):
        with suppress(Error, TimeoutError):  # A frame that is still loading does not answer.
            await asyncio.wait_for(frame.evaluate(call), 2)
