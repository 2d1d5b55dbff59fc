/** The Fit page's data: generated, a built-in example, an upload, or points edited by hand. */

import { Failure, view } from "../api.js";
import { applyFlags, fill, find, findAll, onTyped, press, write } from "../dom.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { data, say } from "../words.js";
import { bindColumns, reflectColumns } from "./columns.js";
import { bindUpload, READING, reflectUpload, sendAgain } from "./upload.js";

/** @import { FitView, Point, Settings, TableView } from "../types.js" */

const GENERATING = ["generate", "n_samples", "n_features", "noise", "true_slope", "true_intercept"];
const CHOOSING = ["dataset", "target", "features", "target_below", ...READING];
const MOST_POINTS = 1000;
const UNEDITED = { x: null, y: null, x_name: null, y_name: null };

/** One standardized feature would arrive in a single step, so the page opens on a slower run. */
export const OPENING = { n_samples: 40, standardize: "false", eta: 0.1 };

/** @type {{key: string, view: TableView} | null} */
let table = null;
let waitingForFile = false;
let showReading = false;
/** @type {FitView | null} */
let shown = null;

/**
 * What the API is asked for one run. Edited points stand in for the data that they came from,
 * which the link keeps so that the edits can be undone.
 * @param {number} run
 */
export function fitSettings(run) {
  const settings = state.settings(run);
  if ("x" in settings) for (const name of [...GENERATING, ...CHOOSING]) delete settings[name];
  return settings;
}

/**
 * @param {Settings[]} runs
 * @param {object} extras
 * @param {AbortSignal} signal
 * @returns {Promise<FitView>}
 */
export async function loadFit(runs, extras, signal) {
  /** @returns {Promise<FitView>} */
  const ask = async () => {
    const about = Object.fromEntries(
      Object.entries(runs[0]).filter(([name]) => name === "dataset" || READING.includes(name)),
    );
    const key = JSON.stringify(about);
    if (about.dataset && table?.key !== key)
      table = { key, view: await view("table", about, signal) };
    return view("fit", { runs, ...extras }, signal);
  };
  const answer = await ask().catch(async (error) => {
    if (!(error instanceof Failure && error.status === 404)) throw error;
    if (await sendAgain(signal)) return ask();
    table = null;
    throw new Failure(say("page.upload.forgotten"), { field: "dataset", status: 404 });
  });
  if (!("x" in runs[0])) return answer;
  const [x, y] = [state.get("x_name"), state.get("y_name")];
  const features = answer.features.map((name) => (x ? name.replace(/^x(?=\^|$)/, () => x) : name));
  return { ...answer, features, target: y ?? answer.target };
}

export function bindSource() {
  const example = find("#example");
  const useExample = () => {
    const { target, features } = data.datasets[example.value];
    useData({ dataset: example.value, target, features });
  };
  example.onchange = useExample;
  /** @type {Record<string, () => void>} */
  const tabs = {
    generate: () => useData(OPENING),
    examples: useExample,
    upload: () => {
      waitingForFile = true;
      reflectSource(shown);
    },
  };
  for (const tab of findAll("[data-switch=source] button")) tab.onclick = tabs[tab.value];
  // The file that a link asked for brings that link back to life, with its settings.
  bindUpload(tabs.upload, async (dataset) =>
    dataset === state.get("dataset") ? state.update({}) : useTable({ dataset }),
  );
  const sheet = find("#sheet");
  sheet.onchange = () =>
    useTable({ dataset: state.get("dataset"), sheet: sheet.value }).catch(showError);
  bindColumns((changes) => state.update({ ...UNEDITED, ...changes, ...restart(changes.features) }));
  find("#undo-edits").onclick = () => state.update(UNEDITED, { next: "end" });
  find("#reading").onclick = () => {
    showReading = true;
    reflectSource(shown);
  };
  const box = find("#points");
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
    else
      showError(
        new Failure(say("page.bad_point", { line: lines[wrong] ?? "" }), {
          field: "points",
          status: 422,
        }),
      );
  });
}

/** @param {Point[]} points */
export function editPoints(points) {
  if (points.length > MOST_POINTS) {
    showError(
      new Failure(say("page.too_many_points", { most: MOST_POINTS }), { field: "x", status: 422 }),
    );
    return;
  }
  const [x, y] = [0, 1].map((j) =>
    points
      .map((point) => Number(point[j].toPrecision(state.get("dataset") || state.get("x") ? 15 : 5)))
      .join(","),
  );
  const [x_name, y_name] = [shown?.features[0], shown?.target].map((name) =>
    name === "x" || name === "y" ? null : (name ?? null),
  );
  state.update({ x, y, x_name, y_name }, { next: "end" });
}

/** @param {FitView | null} fit */
export function isEditable(fit) {
  return fit !== null && fit.features.length === fit.degree && fit.points.y.length === fit.rows;
}

/** @param {FitView | null} fit */
export function reflectSource(fit) {
  shown = fit;
  const dataset = state.get("dataset");
  const example = dataset && Object.hasOwn(data.datasets, dataset) ? data.datasets[dataset] : null;
  const tab =
    waitingForFile || (dataset && !example) ? "upload" : example ? "examples" : "generate";
  const edited = state.get("x") !== undefined;
  const read = dataset && table?.key.includes(JSON.stringify(dataset)) ? table.view : null;
  press(find("[data-switch=source]"), tab);
  applyFlags({
    generate: tab === "generate" && !edited,
    examples: tab === "examples",
    upload: tab === "upload",
    table: read && (tab === "examples" || !example),
    edited,
    editable: isEditable(fit) && tab !== "upload",
    one_feature: fit && fit.features.length === fit.degree,
  });
  reflectUpload(example ? null : read, showReading);
  if (example && dataset) {
    find("#example").value = dataset;
    write(
      find("#about"),
      say("page.about", {
        teaches: say(`dataset.${dataset}.teaches`),
        source: example.source,
        licence: example.licence,
      }),
    );
  }
  const features = fit?.features.slice(0, fit.degree > 1 ? 1 : Infinity) ?? [];
  if (read) reflectColumns(read.numeric, fit?.target, features);
  if (fit && isEditable(fit))
    fill(find("#points"), fit.points.y.map((y, i) => `${fit.points.x[i][0]}, ${y}`).join("\n"));
}

/**
 * A line is what the page shows best, so a new table begins with one feature.
 * @param {state.Changes} about
 */
async function useTable(about) {
  document.body.dataset.busy = "true";
  try {
    table = { key: JSON.stringify(about), view: await view("table", about) };
  } finally {
    document.body.dataset.busy = "false";
  }
  const { target, features } = table.view.usual;
  useData({ ...about, target, features: features.slice(0, 1) });
}

/** @param {state.Changes} source */
function useData(source) {
  waitingForFile = false;
  const cleared = Object.fromEntries([...GENERATING, ...CHOOSING].map((name) => [name, null]));
  state.setRuns([{}], "quiet");
  state.update({ ...cleared, ...UNEDITED, ...restart(source.features), ...source });
}

/**
 * Settings made for other columns would diverge or crawl, so new ones begin with a run that works.
 * @param {state.Changes[string]} features
 * @returns {state.Changes}
 */
function restart(features) {
  const eta = Array.isArray(features) && features.length === 1 ? 0.1 : null;
  return {
    eta,
    standardize: null,
    start: null,
    degree: null,
    pair: null,
    check_theta: null,
    step: null,
  };
}
