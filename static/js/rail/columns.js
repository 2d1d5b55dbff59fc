/** Choosing a table's target, and one or several features. */

import { find, findAll, make } from "../dom.js";
import * as state from "../state.js";
import { say } from "../words.js";

const [target, feature, ticks] = [find("#target"), find("#feature"), find("#features")];
const [ALL, SOME] = ["all", "some"]; // the other options are places in the list of columns
/** @type {string[]} */
let columns = [];
/** @type {string[]} */
let features = [];
let ticking = false;

/** @param {(changes: {target: string, features: string[] | null}) => void} change */
export function bindColumns(change) {
  let before = "";
  const chosen = () => columns[Number(target.value)];
  target.onfocus = () => (before = chosen());
  target.onchange = () => {
    // Choosing the feature as the target swaps the two.
    const rest = features.filter((name) => name !== chosen());
    const other =
      before && before !== chosen() ? before : columns.find((name) => name !== chosen());
    before = chosen();
    change({ target: chosen(), features: rest.length ? rest : [other ?? ""] });
  };
  feature.onchange = () => {
    ticking = feature.value === SOME;
    ticks.hidden = !ticking;
    if (!ticking)
      change({
        target: chosen(),
        features: feature.value === ALL ? null : [columns[Number(feature.value)]],
      });
  };
  ticks.onchange = ({ target: box }) => {
    const names = findAll("input:checked", ticks).map((box) => columns[Number(box.value)]);
    ticking = true;
    if (names.length) change({ target: chosen(), features: names });
    else if (box instanceof HTMLInputElement) box.checked = true; // a fit needs one
  };
}

/**
 * @param {string[]} numeric
 * @param {string | undefined} fittedTarget
 * @param {string[]} fittedFeatures
 */
export function reflectColumns(numeric, fittedTarget, fittedFeatures) {
  if (numeric !== columns) {
    columns = numeric;
    ticking = false;
    const options = () => columns.map((name, i) => make("option", { value: String(i) }, name));
    const more = [ALL, SOME].map((value) =>
      make("option", { value }, say(`page.features.${value}`)),
    );
    target.replaceChildren(...options());
    feature.replaceChildren(...options(), ...more);
    ticks.replaceChildren(
      ...columns.map((name, i) =>
        make("label", {}, make("input", { type: "checkbox", value: String(i) }), name),
      ),
    );
  }
  // The link comes first: it may name columns that could not be fitted yet.
  const named = state.getAll("features").filter((name) => columns.includes(name));
  features = named.length ? named : fittedFeatures;
  const index = [state.get("target"), fittedTarget]
    .map((name) => columns.indexOf(name ?? ""))
    .find((i) => i >= 0);
  target.value = String(index ?? columns.length - 1);
  const several = state.get("features") ? SOME : ALL;
  feature.value = ticking
    ? SOME
    : features.length === 1
      ? String(columns.indexOf(features[0]))
      : several;
  ticks.hidden = feature.value !== SOME;
  const options = findAll("option", feature);
  findAll("input", ticks).forEach((box, i) => {
    box.checked = features.includes(columns[i]);
    box.disabled = options[i].disabled = i === index;
  });
}
