#!/usr/bin/env python3
"""Open each page that scripts/web built in headless Chromium, and check that it draws.

Usage: scripts/check-web.py [EXAMPLE...]

It needs chromium on PATH, and `pip install pillow playwright`. Pictures go to web/checked.
"""

import functools
import http.server
import io
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops
from playwright.sync_api import Page, sync_playwright

GALLERY = Path(__file__).resolve().parent.parent / "web"
PATIENCE_SECONDS = 180
# The part of the page that the examples' panels leave free.
SCENE = (220, 30, 610, 430)

Test = Callable[[int, int, int], bool]

# A colour that only each example's effect draws.
SIGNS: dict[str, Test] = {
    "blinn_phong": lambda r, g, b: g > 200 and r < 190 and b < 170,
    "custom_effect": lambda r, g, b: b > 150 and r < 110,
    "custom_style": lambda r, g, b: g > r + 25 and g > b + 25,
    "fluid": lambda r, g, b: b > 150 and r < 90,
    "fly_line": lambda r, g, b: r > 150 and g > 150 and b < 80,
    "foliage": lambda r, g, b: r > 200 and g < 110 and b < 110,
    "globe": lambda r, g, b: r > 150 and r > b + 30,
    "halftone": lambda r, g, b: r > 200 and g < 110 and b > 120,
    "hud": lambda r, g, b: g > 130 and r < 90,
    "liquid": lambda r, g, b: b > 70 and r < 30,
    "markers": lambda r, g, b: r > 170 and g < 110 and b < 100,
    "particles": lambda r, g, b: r == g == b and r > 120,
    "patterns": lambda r, g, b: r > 200 and g > 200 and b < 40,
    "print_filter": lambda r, g, b: r < 40 and g > 150 and b > 200,
    "restyle": lambda r, g, b: r > 190 and g < 90 and b < 70,
    "ring": lambda r, g, b: min(r, g, b) > 240,
    "showcase": lambda r, g, b: b > 70 and g < 25,
    "sprites": lambda r, g, b: r > 200 and g < 130 and b > 170,
    "trails": lambda r, g, b: b > 170 and r < 140,
}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def look(page: Page) -> Image.Image:
    shot = page.screenshot(timeout=PATIENCE_SECONDS * 1000)
    return Image.open(io.BytesIO(shot)).convert("RGB")


def count(picture: Image.Image, test: Test) -> int:
    data = picture.crop(SCENE).tobytes()
    return sum(map(test, data[0::3], data[1::3], data[2::3]))


def wait_for(page: Page, test: Test, errors: list[str]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not errors and time.monotonic() < deadline:
        if count(look(page), test) > 30:
            return True
        page.wait_for_timeout(500)
    return False


def pointer_moves_particles(page: Page) -> bool:
    before = look(page)

    def changed() -> int:
        difference = ImageChops.difference(before, look(page))
        return count(difference, lambda r, g, b: r > 60)

    page.wait_for_timeout(1000)
    if changed():
        return False
    most = 0
    for x in range(330, 600, 45):
        page.mouse.move(x, 330)
        most = max(most, changed())
    return most > 500


def check(page: Page, address: str, name: str) -> list[str]:
    errors: list[str] = []
    page.on("pageerror", lambda error: errors.append(str(error)))

    def note(kind: str, text: str) -> None:
        # Bevy logs through console.log, and WebGL reports its errors as warnings.
        if kind == "error" or "%cERROR" in text or "GL_INVALID" in text:
            errors.append(text)

    page.on("console", lambda message: note(message.type, message.text))
    page.goto(f"{address}/{name}.html")
    if not wait_for(page, SIGNS[name], errors):
        errors.append("its effect was not drawn")
    elif name == "particles" and not pointer_moves_particles(page):
        errors.append("the particles did not rest, and then move under the pointer")
    elif name == "showcase":
        page.wait_for_timeout(10_000)
        page.mouse.move(480, 400)
        look(page)
        page.mouse.down()
        if not wait_for(page, lambda r, g, b: g > 150 and b < 120, errors):
            errors.append("a click did not start the game")
    look(page).save(GALLERY / "checked" / f"{name}.png")
    return errors


def main(names: list[str]) -> int:
    names = names or sorted(SIGNS)
    chromium = shutil.which("chromium")
    missing = [name for name in names if not (GALLERY / f"{name}.html").exists()]
    if missing:
        sys.exit(f"error: scripts/web has not built {', '.join(missing)}")
    if not chromium:
        sys.exit("error: chromium is not on PATH")
    (GALLERY / "checked").mkdir(exist_ok=True)
    handler = functools.partial(QuietHandler, directory=str(GALLERY))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    failures = 0
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        for name in names:
            page = browser.new_page(viewport={"width": 960, "height": 540})
            errors = check(page, f"http://127.0.0.1:{server.server_port}", name)
            page.close()
            print(f"{name}: {errors[0] if errors else 'ok'}", flush=True)
            failures += bool(errors)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
