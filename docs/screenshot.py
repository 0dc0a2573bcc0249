"""Regenerate screenshot.svg, the README's picture: python docs/screenshot.py"""

import asyncio
import os
import re
from pathlib import Path

from hopfield_sim.experiment.lecture import Lecture
from hopfield_sim.tui.app import HopfieldApp

SIZE = (128, 38)
KEYS = ["."] * 21


async def main():
    os.environ.pop("NO_COLOR", None)
    app = HopfieldApp(Lecture("memory").page(0))
    async with app.run_test(size=SIZE) as pilot:
        for key in KEYS:
            await pilot.press(key)
            while not app.screen.player.idle:
                await pilot.pause(0.02)
        app.screen.catch_up()
        await pilot.pause()
        picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.S)  # remote
        Path(__file__).with_suffix(".svg").write_text(picture, encoding="utf-8")


asyncio.run(main())
