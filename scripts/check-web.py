#!/usr/bin/env python3
"""Open each page that scripts/web built in headless Chromium: check that it draws, and use it.

It needs chromium on PATH, and `pip install pillow playwright`. Pictures go to web/checked.
Leave the machine idle: at a few frames a second, a stroke is too slow to scatter particles.
"""

import argparse
import functools
import http.server
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Error, sync_playwright
from web_checks import drawing, handling
from web_checks.visit import Failure, Visit

GALLERY = Path(__file__).resolve().parent.parent / "web"
WEBGL2_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
WEBGPU_FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
]

Checks = dict[str, Callable[[Visit], None]]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def run(browser: Browser, site: str, backend: str, checks: Checks) -> int:
    pictures = GALLERY / "checked" / backend
    pictures.mkdir(parents=True, exist_ok=True)
    failures = 0
    for name, check in checks.items():
        with browser.new_page(
            viewport={"width": 960, "height": 540},
            has_touch=True,
            permissions=["clipboard-read", "clipboard-write"],
        ) as page:
            visit = Visit(page, site, backend, pictures)
            try:
                check(visit)
                print(f"{backend} {name}: ok", flush=True)
            except (Failure, Error) as failure:
                print(f"{backend} {name}: {failure}", flush=True)
                visit.look(f"{name}-failed")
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
    uses = {check.__name__: check for check in handling.CHECKS}
    parser.add_argument(
        "checks", nargs="*", help=f"examples, or {', '.join(uses)}; all, by default"
    )
    parser.add_argument(
        "--no-presets", action="store_true", help="see only each example's first look"
    )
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
    known: Checks = {
        name: functools.partial(drawing.check, name, not arguments.no_presets)
        for name in drawing.SIGNS
    }
    known |= uses
    if unknown := set(arguments.checks) - set(known):
        parser.error(f"no check is called {', '.join(unknown)}")
    checks = {name: known[name] for name in arguments.checks or known}
    backends = [arguments.backend] if arguments.backend else ["webgl2", "webgpu"]
    needed = [*(f"{name}.html" for name in checks if name not in uses), *backends]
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
            failures = sum(run(launch(b), site, b, checks) for b in backends)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
