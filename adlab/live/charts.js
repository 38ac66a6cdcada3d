// Each chart draws its fixed parts once, and returns the function that moves its markers to a stop.

const INSET = 11; // half of the slider's handle, so that the handle and the line stay one above the other

function draw(parent, tag, attributes, text) {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  if (text !== undefined) node.textContent = text;
  return set(node, attributes);
}

function set(node, attributes) {
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return node;
}

function blank(svg) {
  svg.replaceChildren();
  return [svg.clientWidth, svg.clientHeight, parseFloat(getComputedStyle(svg).fontSize)];
}

const line = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;

function drawTicks(svg, model, toX, y) {
  for (const [x, text] of model.ticks) draw(svg, "text", { x: toX(x), y, class: "tick middle" }, text);
}

function dotShapes(dots, kind, toX, floor, room) {
  const r = dots.length > 250 ? 2.5 : 3.8;
  const stacks = new Map();
  const placed = dots.map((x) => {
    const column = Math.round(toX(x) / (2 * r));
    stacks.set(column, (stacks.get(column) ?? 0) + 1);
    return [toX(x), column, stacks.get(column) - 1];
  });
  return placed.map(([x, column, level]) => {
    const y = floor - r - 1 - level * Math.min(2 * r + 0.5, (room - 2 * r) / stacks.get(column));
    const d = r + 1;
    return kind === "anomaly"
      ? `M${x},${y - d}l${d},${d}l${-d},${d}l${-d},${-d}z`
      : `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  });
}

function barShapes(bins, toX, floor, room) {
  const width = toX(1 / bins.length) - toX(0);
  const tallest = Math.max(...bins);
  const height = (rows) => Math.max(2, (room * rows) / tallest);
  return bins.flatMap((rows, i) => (rows ? `M${toX(i / bins.length)},${floor}v${-height(rows)}h${width}V${floor}z` : []));
}

function distributionChart(svg, model) {
  const [width, height, em] = blank(svg);
  const toX = (x) => INSET + x * (width - 2 * INSET);
  const bottom = height - 1.4 * em;
  const shade = draw(svg, "rect", { y: 0, height: bottom, class: "shade" });
  const lanes = model.labelled
    ? [["anomaly", `◆ ${whole(model.anomalies)} anomalies`], ["normal", `● ${whole(model.normals)} normal`]]
    : [["normal", `● ${whole(model.rows)} ${model.part}`]];
  const laneHeight = (bottom - 1.2 * em) / lanes.length;
  lanes.forEach(([kind, title], i) => {
    const floor = 1.2 * em + (i + 1) * laneHeight;
    const { dots, bins } = model.lanes[kind];
    const shapes = dots ? dotShapes(dots, kind, toX, floor, laneHeight - 6) : barShapes(bins, toX, floor, laneHeight - 8);
    draw(svg, "line", { x1: 0, x2: width, y1: floor, y2: floor, class: "grid" });
    for (const d of shapes) draw(svg, "path", { d, class: `mark ${model.labelled ? kind : "unknown"}` });
    const side = model.density ? { x: 4 } : { x: width - 4, "text-anchor": "end" };
    draw(svg, "text", { ...side, y: floor - laneHeight + 1.1 * em, class: "lane" }, title);
  });
  drawTicks(svg, model, toX, height - 3);
  const rule = draw(svg, "line", { y1: 0, y2: bottom, class: "rule" });
  const [before, after] = model.density ? ["◂ flagged", "passed ▸"] : ["◂ passed", "flagged ▸"];
  const left = draw(svg, "text", { y: em, class: "side", "text-anchor": "end" }, before);
  const right = draw(svg, "text", { y: em, class: "side" }, after);
  return (stop) => {
    const x = toX(stop.x);
    set(rule, { x1: x, x2: x });
    set(left, { x: x - 6 });
    set(right, { x: x + 6 });
    set(shade, model.density ? { x: 0, width: x } : { x, width: width - x });
  };
}

function frame(svg) {
  const [width, height, em] = blank(svg);
  const toX = (x) => 3 * em + x * (width - 4.5 * em);
  const toY = (y) => 7 + (1 - y) * (height - 7 - 1.5 * em);
  for (const y of [0, 0.5, 1]) {
    draw(svg, "line", { x1: toX(0), x2: toX(1), y1: toY(y), y2: toY(y), class: "grid" });
    draw(svg, "text", { x: toX(0) - 5, y: toY(y) + 4, class: "tick", "text-anchor": "end" }, percent(y));
  }
  const place = (marker, x, y) =>
    set(marker, x === null || y === null ? { r: 0 } : { cx: toX(x), cy: toY(y), r: 5 });
  return { toX, toY, height, place };
}

function metricChart(svg, model) {
  const { toX, toY, height, place } = frame(svg);
  drawTicks(svg, model, toX, height - 3);
  const rule = draw(svg, "line", { y1: toY(0), y2: toY(1), class: "rule" });
  const markers = ["precision", "recall", "f1"].map((name) => {
    const points = model.stops.map((stop) => [stop.x, model.figures(stop)[name]]).filter(([, y]) => y !== null);
    if (points.length) draw(svg, "path", { d: line(points.map(([x, y]) => [toX(x), toY(y)])), class: `curve ${name}` });
    return [name, draw(svg, "circle", { class: "marker" })];
  });
  return (stop) => {
    set(rule, { x1: toX(stop.x), x2: toX(stop.x) });
    for (const [name, marker] of markers) place(marker, stop.x, model.figures(stop)[name]);
  };
}

function tradeOffChart(svg, model) {
  const { toX, toY, height, place } = frame(svg);
  for (const x of [0, 0.5, 1]) draw(svg, "text", { x: toX(x), y: height - 3, class: "tick middle" }, percent(x));
  const points = model.stops.map((stop) => model.figures(stop)).filter((f) => f.precision !== null && f.recall !== null);
  if (points.length) draw(svg, "path", { d: line(points.map((f) => [toX(f.recall), toY(f.precision)])), class: "curve f1" });
  const marker = draw(svg, "circle", { class: "marker" });
  return (stop) => place(marker, model.figures(stop).recall, model.figures(stop).precision);
}
