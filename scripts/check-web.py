#!/usr/bin/env python3
"""Open each page that scripts/web built in headless Chromium, and check that it draws.

It needs chromium on PATH, and `pip install pillow playwright`. Pictures go to web/checked.
"""

import argparse
import functools
import http.server
import io
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import Browser, ConsoleMessage, Page, sync_playwright

GALLERY = Path(__file__).resolve().parent.parent / "web"
PATIENCE_SECONDS = 180
# The part of the page that the examples' panels leave free.
SCENE = (130, 70, 590, 440)
WEBGL2_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
WEBGPU_FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
]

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
    "markers": lambda r, g, b: r < 110 and g > 110 and b > 210,
    "outlines": lambda r, g, b: r < 130 and g > 150 and b > 190,
    "particles": lambda r, g, b: r == g == b and r > 120,
    "patterns": lambda r, g, b: r > 200 and g > 200 and b < 40,
    "print_filter": lambda r, g, b: r < 40 and g > 150 and b > 200,
    "restyle": lambda r, g, b: r > 190 and g < 90 and b < 70,
    "ring": lambda r, g, b: min(r, g, b) > 240,
    "showcase": lambda r, g, b: b > 200 and r < 130,
    "sprites": lambda r, g, b: r > 230 and g > 180 and b < 110,
    "trails": lambda r, g, b: b > 170 and r < 140,
}
# Between them, these go through every preset of every effect.
TOURS = {
    "blinn_phong",
    "fluid",
    "fly_line",
    "liquid",
    "markers",
    "outlines",
    "particles",
    "patterns",
    "print_filter",
    "restyle",
    "trails",
}


class Failure(Exception):
    pass


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def count(picture: Image.Image, test: Test) -> int:
    data = picture.crop(SCENE).tobytes()
    return sum(map(test, data[0::3], data[1::3], data[2::3]))


class Visit:
    """One example's page, and what it has logged."""

    def __init__(self, page: Page, pictures: Path) -> None:
        self.page, self.pictures = page, pictures
        self.errors: list[str] = []
        self.presets: list[re.Match[str]] = []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self.note)

    def note(self, message: ConsoleMessage) -> None:
        # Bevy logs through console.log, and both back ends report errors as warnings.
        fault = (
            r"%cERROR|GL_INVALID|Error while parsing WGSL|\[Invalid |While validating"
        )
        if message.type == "error" or re.search(fault, message.text):
            self.errors.append(message.text)
        if preset := re.search(r"Preset (\d+) of (\d+): (\w+) (\w+)", message.text):
            self.presets.append(preset)

    def play(self, frames: int) -> None:
        self.page.evaluate(
            "async n => { while (n--) await new Promise(requestAnimationFrame) }",
            frames,
        )
        if self.errors:
            raise Failure(self.errors[0])

    def look(self) -> Image.Image:
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def wait_until(self, done: Callable[[], bool], failure: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            if time.monotonic() > deadline:
                raise Failure(failure)
            self.play(2)

    def wait_for(self, test: Test, failure: str) -> None:
        self.wait_until(lambda: count(self.look(), test) > 30, failure)

    def check_pointer_moves_particles(self) -> None:
        before = self.look()

        def changed() -> int:
            difference = ImageChops.difference(before, self.look())
            return count(difference, lambda r, g, b: r > 60)

        self.play(3)
        if changed():
            raise Failure("the particles did not rest")
        most = 0
        for x in range(200, 430, 40):
            self.page.mouse.move(x, 330)
            most = max(most, changed())
        if most < 500:
            raise Failure("the particles did not move under the pointer")

    def check_click_starts_game(self) -> None:
        def has_started() -> bool:
            self.page.mouse.click(480, 480)
            self.play(2)
            return count(self.look(), lambda r, g, b: r > 240 > g > 150 > b) > 1000

        self.wait_until(has_started, "a click did not start the game")

    def check_next_preset(self, name: str) -> bool:
        """Returns whether there are more."""
        seen = len(self.presets)
        self.page.keyboard.press("KeyP")
        self.wait_until(lambda: len(self.presets) > seen, "P showed no preset")
        number, total, kind, preset = self.presets[-1].groups()
        self.play(5)
        picture = self.look()
        picture.save(self.pictures / f"{name}-{kind}-{preset}.png")
        if max(ImageStat.Stat(picture.crop(SCENE)).stddev) == 0:
            raise Failure(f"{kind} {preset} is blank")
        return number != total

    def has_begun(self) -> bool:
        notice = self.page.locator("#status")
        if "cannot run" in (text := notice.locator("p").inner_text()):
            raise Failure(text)
        return notice.is_hidden()

    def check(self, address: str, name: str) -> None:
        self.page.goto(address)
        self.wait_until(self.has_begun, "it never began")
        self.wait_for(SIGNS[name], "its effect was not drawn")
        if name == "foliage":
            self.wait_for(lambda *rgb: max(rgb) < 45, "its ink lines were not drawn")
        if name == "particles":
            self.check_pointer_moves_particles()
        if name == "showcase":
            self.check_click_starts_game()
        self.play(2)
        self.look().save(self.pictures / f"{name}.png")
        while name in TOURS and self.check_next_preset(name):
            pass


def check_examples(browser: Browser, site: str, backend: str, names: list[str]) -> int:
    pictures = GALLERY / "checked" / backend
    pictures.mkdir(parents=True, exist_ok=True)
    failures = 0
    for name in names:
        with browser.new_page(viewport={"width": 960, "height": 540}) as page:
            visit = Visit(page, pictures)
            try:
                visit.check(f"{site}/{name}.html?backend={backend}", name)
                print(f"{backend} {name}: ok, {len(visit.presets)} presets", flush=True)
            except Failure as failure:
                print(f"{backend} {name}: {failure}", flush=True)
                failures += 1
    return failures


COMPILE = """async code => {
    window.device ??= await navigator.gpu.requestAdapter()
        .then(adapter => adapter.requestDevice({ requiredFeatures: adapter.features }));
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    return messages.some(({ type }) => type == "error")
        ? messages.map(({ lineNum, message }) => `${lineNum}: ${message}`) : [];
}"""


def check_shaders(browser: Browser, site: str, folder: Path) -> int:
    """Compiles each file for WebGPU, which has no arrays of bindings."""
    page = browser.new_page()
    page.goto(site)
    files = [f for f in folder.glob("*.wgsl") if "binding_array" not in f.read_text()]
    failures = 0
    for file in files:
        if messages := page.evaluate(COMPILE, file.read_text()):
            print(file, *messages, sep="\n  ")
            failures += 1
    print(f"{len(files) - failures} of {len(files)} shaders compile.")
    return failures if files else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", help="all, by default")
    parser.add_argument(
        "--backend", choices=["webgl2", "webgpu"], help="both, by default"
    )
    parser.add_argument(
        "--shaders",
        type=Path,
        metavar="FOLDER",
        help="only compile the WGSL that the tests saved in SHADERS_OUT",
    )
    arguments = parser.parse_args()
    names = arguments.examples or sorted(SIGNS)
    backends = [arguments.backend] if arguments.backend else ["webgl2", "webgpu"]
    needed = [*(f"{name}.html" for name in names), *backends]
    missing = [file for file in needed if not (GALLERY / file).exists()]
    if missing and not arguments.shaders:
        sys.exit(f"error: scripts/web has not built {', '.join(missing)}")
    if not (chromium := shutil.which("chromium")):
        sys.exit("error: chromium is not on PATH")
    handler = functools.partial(QuietHandler, directory=str(GALLERY))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"

    with sync_playwright() as playwright:

        def launch(backend: str) -> Browser:
            flags = WEBGL2_FLAGS + (WEBGPU_FLAGS if backend == "webgpu" else [])
            return playwright.chromium.launch(executable_path=chromium, args=flags)

        if arguments.shaders:
            failures = check_shaders(launch("webgpu"), site, arguments.shaders)
        else:
            failures = sum(check_examples(launch(b), site, b, names) for b in backends)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
