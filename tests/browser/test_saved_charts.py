"""A saved chart stands alone: it is opened here in a page that has none of adlab's styles or fonts."""

from urllib.parse import quote

import pytest

from benchmarks.harness import settle

pytestmark = pytest.mark.slow
OUTSIDE = """() => {
  const frame = document.documentElement.getBoundingClientRect();
  const isCut = (box) => box.width && (box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom);
  return [...document.querySelectorAll("text")].filter((text) => isCut(text.getBoundingClientRect())).length;
}"""


def saved_svg(page, chart):
    with page.expect_download() as download:
        chart.get_by_label("Save this chart as SVG").dispatch_event("click")
    return download.value.path().read_text()


def test_a_legend_keeps_its_lines_and_no_label_is_cut(open_page, server):
    page = open_page(server.url)
    svg = saved_svg(page, page.locator(".chart:has(.metric-curves)"))
    page.goto(f"data:image/svg+xml,{quote(svg)}")
    keys = page.locator("g[font-size] > line").evaluate_all("lines => lines.map(line => line.getAttribute('stroke'))")
    drawn = page.locator("svg svg *").evaluate_all("all => all.map(each => getComputedStyle(each).stroke)")
    assert len(set(keys)) == 3 and set(keys) <= set(drawn)
    assert page.evaluate(OUTSIDE) == 0


def test_plotlys_lines_grow_with_the_picture(open_page, server):
    page = open_page(f"{server.url}/compare")
    settle(page)
    chart = page.locator(".stPlotlyChart:has(.js-line)").first
    svg = saved_svg(page, chart)
    assert "non-scaling-stroke" in chart.inner_html() and "non-scaling-stroke" not in svg
    page.goto(f"data:image/svg+xml,{quote(svg)}")
    assert page.evaluate(OUTSIDE) == 0
