"""Makes the pictures in docs/images from the running app. Usage: python -m scripts.record_docs"""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import chromium, new_page, serving, settle

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main() -> None:
    with serving() as server, chromium() as browser:
        page = new_page(browser)
        page.goto(f"{server.url}/explain?dataset=hypothyroid&detector=knn&row=2")
        page.wait_for_selector(".js-plotly-plot .bars")
        settle(page)
        page.screenshot(path=IMAGES / "explain.png")

        page.goto(server.url)
        page.get_by_test_id("adlab-f1").wait_for()
        settle(page)
        box, frames = page.get_by_test_id("adlab-threshold").bounding_box(), []
        for number, share in enumerate(0.62 - 0.26 * np.sin(np.linspace(0, 2 * np.pi, 40))):
            page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
            if not number:
                page.mouse.down()
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, 0, 1366, 614)))
    palette = frames[0].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "drag.gif", save_all=True, append_images=rest, duration=130, loop=0)


if __name__ == "__main__":
    main()
