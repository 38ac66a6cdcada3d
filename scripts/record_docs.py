"""Makes the pictures in docs/images by following the walk-throughs. Usage: python -m scripts.record_docs"""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.harness import chromium, new_page, serving, settle
from benchmarks.in_browser import link_to

PROJECT = Path(__file__).parents[1]
IMAGES = PROJECT / "docs" / "images"
PASSPHRASE = "for the pictures"


def screenshot(page: Any, height: int = 768) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, 0, page.viewport_size["width"], height))


def with_few_colours(picture: Image.Image) -> Image.Image:
    """Keeps the 255 commonest colours, which makes a small file and leaves every flat area as it is."""
    colours, counts = np.unique(np.asarray(picture).reshape(-1, 3), axis=0, return_counts=True)
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours[np.argsort(-counts)[:255]].tobytes())
    return picture.quantize(palette=palette, dither=Image.Dither.NONE)


def save(page: Any, name: str) -> None:
    page.mouse.move(0, 0)  # so that nothing is drawn as pointed at
    settle(page)
    with_few_colours(screenshot(page)).save(IMAGES / name, optimize=True)


def press(page: Any, label: str) -> None:
    page.get_by_role("button", name=label, exact=True).click()
    settle(page)


def drag(page: Any, url: str) -> None:
    page.goto(url)
    page.get_by_test_id("adlab-f1").wait_for()
    settle(page)
    box, frames = page.get_by_test_id("adlab-threshold").bounding_box(), []
    for number, share in enumerate(0.38 + 0.26 * np.sin(np.linspace(0, 2 * np.pi, 40))):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if not number:
            page.mouse.down()
        frames.append(screenshot(page, 604))
    palette = with_few_colours(frames[0])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "drag.gif", save_all=True, append_images=rest, duration=130, loop=0)


def lecturer(page: Any, url: str) -> None:
    page.goto(f"{url}/class")
    page.get_by_text("For the lecturer").click()
    page.get_by_label("Passphrase, from the terminal").fill(PASSPHRASE)
    press(page, "Sign in")
    page.get_by_label("Name of the course").fill("Section A")
    press(page, "Make the course")
    press(page, "Open the room")
    press(page, "Next step")
    press(page, "Let them try it")
    page.get_by_role("button", name="Let them try it", disabled=True).wait_for()
    save(page, "room.png")


def analyst(page: Any, url: str) -> None:
    page.goto(f"{url}/?dataset=wisconsin")
    page.get_by_text("Upload your own file").click()
    page.locator("input[type=file]").set_input_files(PROJECT / "data" / "tables" / "hypothyroid.csv.gz")
    page.get_by_text("How the file was read").wait_for()
    page.wait_for_selector(".js-plotly-plot .bars")
    save(page, "own-file.png")
    link_to(page, "threshold").click()
    page.get_by_test_id("adlab-f1").wait_for()
    save(page, "own-threshold.png")


def expert(page: Any, url: str) -> None:
    page.goto(f"{url}/?dataset=hypothyroid&plain=1")
    page.get_by_test_id("adlab-plain").wait_for()
    save(page, "plain-words.png")
    link_to(page, "explain").click()
    page.wait_for_selector(".js-plotly-plot .bars")
    save(page, "explain.png")


def main() -> None:
    with serving(ADLAB_PASSPHRASE=PASSPHRASE) as server, chromium() as browser:
        for record in (drag, analyst, expert, lecturer):
            page = new_page(browser)
            record(page, server.url)
            page.context.close()


if __name__ == "__main__":
    main()
