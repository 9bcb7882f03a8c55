"""Checks that each example draws its effect, and every preset."""

from PIL import ImageStat

from .visit import SCENE, Test, Visit, count, expect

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


def check_click_starts_game(visit: Visit) -> None:
    def has_started() -> bool:
        visit.click((480, 440))
        return count(visit.look(), lambda r, g, b: r > 240 > g > 150 > b) > 1000

    visit.wait_until(has_started, "a click did not start the game")


def check_next_preset(visit: Visit, name: str) -> bool:
    """Returns whether it had not been shown yet."""
    earlier = [preset[1] for preset in visit.presets()]
    visit.press("KeyP")
    expect(len(visit.presets()) > len(earlier), "P showed no preset")
    number, kind, preset = visit.presets()[-1].groups()
    picture = visit.look(f"{name}-{kind}-{preset}").crop(SCENE)
    expect(max(ImageStat.Stat(picture).stddev) > 0, f"{kind} {preset} is blank")
    return number not in earlier


def check(name: str, with_presets: bool, visit: Visit) -> None:
    visit.open(visit.address(name))
    visit.wait_for(SIGNS[name], "its effect was not drawn")
    if name == "foliage":
        visit.wait_for(lambda *rgb: max(rgb) < 45, "its ink lines were not drawn")
    if name == "showcase":
        check_click_starts_game(visit)
    visit.play(2)
    visit.look(name)
    while with_presets and name in TOURS and check_next_preset(visit, name):
        pass
