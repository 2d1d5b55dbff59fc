/** Points edited by hand. They stand in the link as x and y, beside the data that they came from. */

import { Failure } from "../api.js";
import { applyFlags, fill, find, onTyped } from "../dom.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { say } from "../words.js";

/** @import { FitView, Point } from "../types.js" */

export const UNEDITED = { x: null, y: null, x_name: null, y_name: null };
const MOST_POINTS = 1000;

const box = find("#points");
/** @type {FitView | null} */
let shown = null;

export function bindEdits() {
  find("#undo-edits").onclick = () => state.update(UNEDITED, { next: "end" });
  onTyped(box, () => {
    const lines = box.value
      .replaceAll("−", "-")
      .split("\n")
      .filter((line) => line.trim());
    const points = lines.map((line) =>
      line
        .trim()
        .split(/[\s,;]+/)
        .map(Number),
    );
    const wrong = points.findIndex((point) => point.length !== 2 || !point.every(Number.isFinite));
    if (wrong < 0 && points.length) editPoints(/** @type {Point[]} */ (points));
    else refuse("points", say("page.bad_point", { line: lines[wrong] ?? "" }));
  });
}

/** @param {Point[]} points */
export function editPoints(points) {
  if (points.length > MOST_POINTS) {
    refuse("x", say("page.too_many_points", { most: MOST_POINTS }));
    return;
  }
  // Generated numbers have seventeen digits, which would only lengthen the link.
  /** @param {number} value */
  const brief = (value) =>
    state.get("dataset") || Number(value.toPrecision(13)) === value
      ? value
      : Number(value.toPrecision(5));
  const [x, y] = [0, 1].map((j) => points.map((point) => brief(point[j])).join(","));
  const [x_name, y_name] = [shown?.features[0], shown?.target].map((name, j) =>
    name === "xy"[j] ? null : name,
  );
  state.update({ x, y, x_name, y_name }, { next: "end" });
}

/**
 * The API knows edited points as x and y; the link remembers what they were called.
 * @param {FitView} fit
 * @returns {FitView}
 */
export function withOwnNames(fit) {
  const [x = "x", y = "y"] = [state.get("x_name"), state.get("y_name")];
  return {
    ...fit,
    features: fit.features.map((name) => name.replace(/^x(?=\^|$)/, () => x)),
    target: y,
  };
}

/** @param {FitView | null} fit */
export function isEditable(fit) {
  return fit !== null && fit.features.length === fit.degree && fit.points.y.length === fit.rows;
}

/** @param {FitView | null} fit */
export function reflectEdits(fit) {
  shown = fit;
  const edited = state.get("x") !== undefined;
  applyFlags({ edited, unedited: !edited, editable: isEditable(fit) });
  if (fit && isEditable(fit))
    fill(box, fit.points.y.map((y, i) => `${fit.points.x[i][0]}, ${y}`).join("\n"));
}

/** @type {(field: string, message: string) => void} */
const refuse = (field, message) => showError(new Failure(message, { field, status: 422 }));
