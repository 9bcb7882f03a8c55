"""Uses the examples as a visitor would: by mouse, keys and touch."""

from collections.abc import Callable
from urllib.parse import quote

from PIL import Image, ImageChops

from .drawing import SIGNS
from .visit import Box, Point, Visit, count, expect

# The panel is drawn on the canvas, so its parts are known by their places on the page of
# `halftone`, 960 pixels wide.
COPY_AS_RUST = (643, 180)
COPY_AS_FILE = (728, 180)
SAVE = (797, 180)
SLIDER = (792, 347)
NUMBER = (890, 347)
COPY_LINK = (553, 523)
# On the page of `particles`.
FIGURES = {"words": (42, 448), "knot": (161, 448)}


def beside(place: Point, across: float) -> Point:
    return (place[0] + across, place[1])


def panel(visit: Visit) -> None:
    visit.open(visit.address("halftone", "&utm_source=x"))
    first = visit.copied_by(COPY_AS_FILE)
    visit.press("KeyP")
    expect(visit.copied_by(COPY_AS_FILE) != first, "P showed the same look")
    visit.press("Control", "KeyZ")
    expect(visit.copied_by(COPY_AS_FILE) == first, "a preset was not undone")

    visit.drag(SLIDER, beside(SLIDER, 30))
    tuned = visit.copied_by(COPY_AS_FILE)
    expect(tuned != first, "a slider changed nothing")
    expect("..Halftone" in visit.copied_by(COPY_AS_RUST), "no Rust was copied")
    with visit.page.expect_download() as download:
        visit.click(SAVE)
    expect(download.value.path().read_text() == tuned, "the download is not the look")

    visit.click(NUMBER)
    visit.press("KeyP")
    visit.look("panel-typing")
    visit.press("Escape")
    expect(visit.copied_by(COPY_AS_FILE) == tuned, "a typed p changed the look")
    visit.press("KeyP")
    visit.press("Control", "KeyZ")
    expect(visit.copied_by(COPY_AS_FILE) == tuned, "a preset lost an edit")

    visit.open(link := visit.copied_by(COPY_LINK))
    expect(visit.copied_by(COPY_AS_FILE) == tuned, f"{link} opens another look")

    visit.page.set_viewport_size({"width": 1260, "height": 640})
    visit.play(4)
    visit.look("panel-enlarged")
    moved = visit.copied_by(beside(COPY_AS_FILE, 300))
    expect(moved == tuned, "the panel did not keep to the side")


def browser(visit: Visit) -> None:
    """What is the page's, and not the canvas's."""
    page = visit.page
    visit.open(visit.address("halftone", "#" + quote("<img src=x>=1;")))
    expect(visit.logged("damaged link: <img"), "a damaged link was not named")
    expect(page.locator("img").count() == 0, "a link's text became markup")
    visit.look("damaged-link")

    page.evaluate("addEventListener('keydown', key => window.lastKey = key)")
    for key in ["F12", "F5", "Tab"]:
        visit.press(key)
        is_kept = page.evaluate("[lastKey.key, lastKey.defaultPrevented]")
        expect(is_kept == [key, False], f"the canvas swallowed {key}")

    page.get_by_role("button", name="Source").click()
    expect("fn main()" in page.locator("#source:visible").inner_text(), "no source")
    visit.look("source")


def bad_addresses(visit: Visit) -> None:
    for query, allowed in [("&preset=<b>mango", "manga"), ("&weather=rain", "night")]:
        visit.page.goto(visit.address("restyle", query))
        notice = visit.page.locator("#status p", has_text="error: ").inner_text()
        expect(query.split("=")[1] in notice and allowed in notice, notice)


def extent(visit: Visit, room: Box) -> Box:
    """Of the particles."""
    bright = visit.look().crop(room).convert("L").point(lambda level: level > 90)
    return bright.getbbox() or (0, 0, 0, 0)


def check_stroke(visit: Visit, room: Box, stroke: Callable[[], None]) -> None:
    rest = visit.look()

    def moved(other: Image.Image) -> int:
        difference = ImageChops.difference(other, visit.look())
        return count(difference, lambda r, g, b: r > 60, room)

    visit.play(3)
    expect(moved(rest) == 0, "the particles did not rest")
    stroke()
    expect(moved(rest) > 300, "the particles did not scatter")
    visit.wait_until(lambda: moved(rest) < 30, "the camera moved")


def dragging(visit: Visit) -> None:
    visit.open(visit.address("particles"))
    visit.wait_for(SIGNS["particles"], "no picture")
    check_stroke(visit, (130, 70, 590, 380), lambda: visit.drag((200, 330), (430, 330)))


def morphing(visit: Visit) -> None:
    visit.open(visit.address("particles"))
    visit.wait_for(SIGNS["particles"], "no picture")
    room = (130, 70, 590, 380)

    def moved_from(earlier: Image.Image) -> int:
        difference = ImageChops.difference(earlier, visit.look())
        return count(difference, lambda *rgb: max(rgb) > 40, room)

    def morph_to(name: str) -> None:
        before = visit.look()
        visit.click(FIGURES[name])
        visit.wait_until(lambda: moved_from(before) > 5000, f"no morph to the {name}")
        visit.wait_until(lambda: moved_from(visit.look()) == 0, "they never arrived")
        shown = count(visit.look(f"morph-{name}"), lambda *rgb: max(rgb) > 120, room)
        expect(shown > 1000, f"the {name} did not show")

    morph_to("words")
    morph_to("knot")


def phone(visit: Visit) -> None:
    visit.page.set_viewport_size({"width": 390, "height": 720})
    visit.open(visit.address("particles"))
    room = (0, 130, 390, 600)
    visit.wait_until(lambda: any(extent(visit, room)), "no picture")
    left, top, right, bottom = extent(visit, room)
    visit.look("phone")
    expect(left > 0 and right < 390, "the picture is cropped")
    expect(min(right - left, bottom - top) > 200, "the picture is covered")

    check_stroke(visit, room, lambda: visit.swipe(((90, 420), (300, 420))))
    visit.swipe(((100, 300), (170, 300)), ((100, 420), (170, 420)))
    visit.play(10)
    turned = extent(visit, room)
    visit.look("phone-orbited")
    expect(turned[2] - turned[0] < 0.9 * (right - left), "two fingers did not orbit")


def pointing(visit: Visit) -> None:
    visit.open(visit.address("globe"))
    visit.wait_for(SIGNS["globe"], "no routes")
    places = [(x, y) for y in range(150, 400, 25) for x in range(220, 420, 40)]
    for x, y in places:
        visit.page.mouse.move(x, y)
        visit.play(3)
        label, picture = (x - 110, y - 26, x - 10, y - 8), visit.look("pointing")
        letters = count(picture, lambda *rgb: min(rgb) > 170, label)
        if letters > 100 and count(picture, lambda *rgb: max(rgb) < 110, label) > 900:
            return
    expect(False, "no route was named")


CHECKS = [panel, browser, bad_addresses, dragging, morphing, phone, pointing]
