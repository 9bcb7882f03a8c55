"""One example's page, with a visitor's eyes and hands."""

import io
import re
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from playwright.sync_api import ConsoleMessage, Page

PATIENCE_SECONDS = 180
# The part of the page that the examples' panels leave free.
SCENE = (130, 70, 590, 440)

Test = Callable[[int, int, int], bool]
Point = tuple[float, float]
Box = tuple[int, int, int, int]


class Failure(Exception):
    pass


def expect(holds: object, failure: str) -> None:
    if not holds:
        raise Failure(failure)


def count(picture: Image.Image, test: Test, box: Box = SCENE) -> int:
    data = picture.crop(box).tobytes()
    return sum(map(test, data[0::3], data[1::3], data[2::3]))


def steps(start: Point, end: Point) -> list[Point]:
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    return [(x + across * step / 5, y + down * step / 5) for step in range(6)]


class Visit:
    def __init__(self, page: Page, site: str, backend: str, pictures: Path) -> None:
        self.page, self.site = page, site
        self.backend, self.pictures = backend, pictures
        self.errors: list[str] = []
        self.log: list[str] = []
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
        self.log.append(message.text)

    def logged(self, pattern: str) -> list[re.Match[str]]:
        return [found for line in self.log if (found := re.search(pattern, line))]

    def presets(self) -> list[re.Match[str]]:
        return self.logged(r"Preset (\d+) of \d+: (\w+) (\w+)")

    def address(self, name: str, query: str = "") -> str:
        return f"{self.site}/{name}.html?backend={self.backend}{query}"

    def open(self, address: str) -> None:
        def has_begun() -> bool:
            notice = self.page.locator("#status")
            text = notice.locator("p").inner_text()
            expect(not re.search("cannot run|^error", text), text)
            return notice.is_hidden()

        # A change to what follows the # alone would load nothing.
        self.page.goto("about:blank")
        self.page.goto(address)
        self.wait_until(has_begun, "it never began")

    def play(self, frames: int) -> None:
        self.page.evaluate(
            "async n => { while (n--) await new Promise(requestAnimationFrame) }",
            frames,
        )
        if self.errors:
            raise Failure(self.errors[0])

    def look(self, save_as: str | None = None) -> Image.Image:
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        if save_as:
            picture.save(self.pictures / f"{save_as}.png")
        return picture

    def wait_until(self, done: Callable[[], object], failure: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            expect(time.monotonic() < deadline, failure)
            self.play(2)

    def wait_for(self, test: Test, failure: str) -> None:
        self.wait_until(lambda: count(self.look(), test) > 30, failure)

    def click(self, place: Point) -> None:
        self.page.mouse.move(*place)
        self.play(2)
        self.page.mouse.click(*place)
        self.play(3)

    def drag(self, start: Point, end: Point) -> None:
        self.page.mouse.move(*start)
        self.play(2)
        self.page.mouse.down()
        for place in steps(start, end):
            self.page.mouse.move(*place)
            self.play(1)
        self.page.mouse.up()
        self.play(1)

    def swipe(self, *fingers: tuple[Point, Point]) -> None:
        """Each finger goes from its first point to its second."""
        session = self.page.context.new_cdp_session(self.page)
        moments = list(zip(*(steps(*finger) for finger in fingers), strict=True))
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, places in zip(kinds, [*moments, ()], strict=True):
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(places)]
            event = {"type": kind, "touchPoints": points}
            session.send("Input.dispatchTouchEvent", event)
            self.play(1)

    def press(self, *keys: str) -> None:
        """Holds them down in this order, for a frame each."""
        for key in keys:
            self.page.keyboard.down(key)
            self.play(1)
        for key in reversed(keys):
            self.page.keyboard.up(key)
        self.play(3)

    def copied_by(self, button: Point) -> str:
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.click(button)
        text: str = self.page.evaluate("navigator.clipboard.readText()")
        expect(text, f"the button at {button} copied nothing")
        return text
