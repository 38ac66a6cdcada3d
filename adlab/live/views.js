// All that is redrawn during a drag. Each view is drawn afresh for a new fit or a new width.

import { causesView } from "./causes.js";
import { metricCurvesView, tradeOffView } from "./curves.js";
import { distributionView } from "./distribution.js";
import { figuresView, topRowsView } from "./figures.js";
import { mapView } from "./map.js";
import { plainView } from "./plain.js";
import { promiseView } from "./promise.js";
import { timelineView } from "./timeline.js";

/** @type {import("./types.js").View[]} */
export const VIEWS = [
  ...[figuresView, plainView, topRowsView, distributionView, promiseView, causesView],
  ...[metricCurvesView, tradeOffView, timelineView, mapView],
];
