"""Marks look as the legend says, in the pixels that are drawn: caught and false alarm solid, the others hollow."""

import io
import re

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.slow

ZOOM = 3
ORANGE, BLUE = (224, 102, 26), (59, 139, 201)
PAPERS = {"light": (255, 255, 255), "dark": (14, 17, 23)}
OUTLINES = """(svg) => [...svg.querySelectorAll(".caught, .missed, .flagged, .passed")]
  .map((path) => [path.getAttribute("class"), path.getAttribute("d")])"""


def marks_in(picture):
    """Each mark's outcome, centre and radius, in the order of painting."""
    for outcome, path in picture.evaluate(OUTLINES):
        for outline in path.split("M")[1:]:
            numbers = [float(text) for text in re.findall(r"-?[\d.]+", outline)]
            if "A" in outline:
                yield outcome, (numbers[0] + numbers[2], numbers[1]), numbers[2]
            else:
                yield outcome, (numbers[0], numbers[3]), numbers[3] - numbers[1]


def middles_of_uncovered_marks(picture):
    """Yields the outcome and the inner pixels of each mark on which no later mark lies."""
    picture.scroll_into_view_if_needed()
    box, pixels = picture.bounding_box(), np.array(Image.open(io.BytesIO(picture.page.screenshot())).convert("RGB"))
    outcomes, centres, radii = map(np.array, zip(*marks_in(picture), strict=True))
    for mark, outcome in enumerate(outcomes):
        room = np.hypot(*(centres[mark + 1 :] - centres[mark]).T) - radii[mark + 1 :]
        if np.all(room > radii[mark]):
            x, y = (ZOOM * (centres[mark] + [box["x"], box["y"]])).round().astype(int)
            yield outcome, pixels[y - 1 : y + 1, x - 1 : x + 1].astype(int)


@pytest.mark.parametrize("theme", PAPERS)
@pytest.mark.parametrize(
    "addresses, pictures",
    [
        (["failures?case=clump", "failures?case=clump&clump-large=gaussian"], ".pad > svg"),
        (["failures?case=ghosts", "failures?case=ghosts&ghosts-large=knn"], ".pad > svg"),
        (["?dataset=wisconsin&view=map&plain=1"], ".map .plane, .icons svg"),
    ],
    ids=["clump", "ghosts", "map"],
)
def test_solid_marks_are_solid_and_hollow_marks_are_hollow(open_page, server, addresses, pictures, theme):
    fillings = {"caught": ORANGE, "missed": PAPERS[theme], "flagged": BLUE, "passed": PAPERS[theme]}
    checked = set()
    for address in addresses:
        page = open_page(f"{server.url}/{address}", color_scheme=theme, device_scale_factor=ZOOM)
        page.locator(pictures).first.locator(".passed").first.wait_for(state="attached")
        page.locator(".boundary, .probe, .working").evaluate_all("(lines) => lines.forEach((line) => line.remove())")
        for picture in page.locator(pictures).all():
            for outcome, middle in middles_of_uncovered_marks(picture):
                assert np.abs(middle - fillings[outcome]).max() < 30, outcome
                checked.add(outcome)
    assert checked == set(fillings)
