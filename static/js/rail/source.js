/** The Fit page's data: generated, a built-in example, or an upload. */

import { Failure, view } from "../api.js";
import { applyFlags, find, findAll, press, write } from "../dom.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { data, say } from "../words.js";
import { bindColumns, reflectColumns } from "./columns.js";
import { UNEDITED, withOwnNames } from "./edits.js";
import { bindUpload, READING, reflectUpload, sendAgain } from "./upload.js";

/** @import { FitView, Settings, TableView } from "../types.js" */

const GENERATING = ["generate", "n_samples", "n_features", "noise", "true_slope", "true_intercept"];
const CHOOSING = ["dataset", "target", "features", "target_below", ...READING];

/** One standardized feature would arrive in a single step, so the page opens on a slower run. */
export const OPENING = { n_samples: 50, standardize: "false", eta: 0.1 };

/** @type {Map<string, TableView>} By the settings that they were read with. */
const tables = new Map();
/** @type {Record<string, state.Changes>} Each tab as it was left, so that a look elsewhere loses nothing. */
const left = {};
let waitingForFile = false;
let showReading = false;
/** @type {FitView | null} */
let shown = null;

/**
 * What the API is asked for one run.
 * @param {number} run
 */
export function fitSettings(run) {
  const settings = state.settings(run);
  if ("x" in settings) for (const name of [...GENERATING, ...CHOOSING]) delete settings[name];
  if (settings.method === "normal") delete settings.check_theta;
  return settings;
}

/**
 * @param {Settings[]} runs
 * @param {object} extras
 * @param {AbortSignal} signal
 * @returns {Promise<FitView>}
 */
export async function loadFit(runs, extras, signal) {
  if ("x" in runs[0]) {
    // Edited points need no table, but its columns can still be offered.
    await readTable(reading(state.settings(1)), signal).catch(() => {});
    return withOwnNames(await view("fit", { runs, ...extras }, signal));
  }
  return withUpload(async () => {
    await readTable(reading(runs[0]), signal);
    return view("fit", { runs, ...extras }, signal);
  }, signal);
}

/**
 * Do something with the data, sending the file again if the server has forgotten it.
 * @template T
 * @param {() => Promise<T>} act
 * @param {AbortSignal} [signal]
 */
export function withUpload(act, signal = new AbortController().signal) {
  return act().catch(async (error) => {
    if (!(error instanceof Failure && error.status === 404)) throw error;
    if (await sendAgain(signal)) return act();
    tables.clear();
    throw new Failure(say("page.upload.forgotten"), { field: "dataset", status: 404 });
  });
}

export function bindSource() {
  const example = find("#example");
  const useExample = () => {
    const { target, features } = data.datasets[example.value];
    useData({ dataset: example.value, target, features });
  };
  const awaitFile = () => {
    waitingForFile = true;
    reflectSource(shown);
  };
  /** @type {Record<string, () => void>} */
  const firstVisits = { generate: () => useData(OPENING), examples: useExample, upload: awaitFile };
  for (const tab of findAll("[data-switch=source] button")) {
    tab.onclick = () => {
      waitingForFile = false;
      if (tab.value === kindInUse()) reflectSource(shown);
      else if (left[tab.value]) useData(left[tab.value]);
      else firstVisits[tab.value]();
    };
  }
  example.onchange = useExample;
  // The file that a link asked for brings that link back to life, with its settings.
  bindUpload(awaitFile, async (dataset) =>
    dataset === state.get("dataset") ? state.update(UNEDITED) : useTable({ dataset }),
  );
  const sheet = find("#sheet");
  sheet.onchange = () =>
    withUpload(() => useTable({ ...reading(state.settings(1)), sheet: sheet.value })).catch(
      (error) => {
        reflectSource(shown);
        showError(error);
      },
    );
  bindColumns((changes) => state.update({ ...UNEDITED, ...changes, ...restart(changes.features) }));
  find("#reading").onclick = () => {
    showReading = true;
    reflectSource(shown);
  };
}

/** @param {FitView | null} fit */
export function reflectSource(fit) {
  shown = fit;
  const kind = kindInUse();
  const tab = waitingForFile ? "upload" : kind;
  const read = tables.get(JSON.stringify(reading(state.settings(1)))) ?? null;
  press(find("[data-switch=source]"), tab);
  applyFlags({
    generate: tab === "generate" && !state.get("x"),
    examples: tab === "examples",
    upload: tab === "upload",
    table: read && tab === kind,
    one_feature: fit && fit.features.length === fit.degree,
  });
  reflectUpload(kind === "upload" ? read : null, showReading);
  if (kind === "examples") {
    const name = state.get("dataset") ?? "";
    const { source, licence } = data.datasets[name];
    find("#example").value = name;
    write(
      find("#about"),
      say("page.about", { teaches: say(`dataset.${name}.teaches`), source, licence }),
    );
  }
  const features = fit?.features.slice(0, fit.degree > 1 ? 1 : Infinity) ?? [];
  if (read) reflectColumns(read.numeric, fit?.target, features);
}

function kindInUse() {
  const dataset = state.get("dataset");
  return dataset ? (Object.hasOwn(data.datasets, dataset) ? "examples" : "upload") : "generate";
}

/**
 * The settings that name a table and say how it is read, always in the same order.
 * @param {Settings} settings
 * @returns {Settings}
 */
function reading(settings) {
  const names = ["dataset", ...READING].filter((name) => name in settings);
  return Object.fromEntries(names.map((name) => [name, settings[name]]));
}

/**
 * @param {Settings} about
 * @param {AbortSignal} [signal]
 */
async function readTable(about, signal) {
  const key = JSON.stringify(reading(about));
  if (about.dataset && !tables.has(key)) tables.set(key, await view("table", about, signal));
  return tables.get(key);
}

/** @param {Settings} about */
async function useTable(about) {
  document.body.dataset.busy = "true";
  const table = await readTable(about).finally(() => (document.body.dataset.busy = "false"));
  useData({ ...about, ...table?.opening });
}

/** @param {state.Changes} source */
function useData(source) {
  const names = [...GENERATING, ...CHOOSING, ...Object.keys({ ...UNEDITED, ...restart(null) })];
  left[kindInUse()] = Object.fromEntries(names.map((name) => [name, state.getAll(name, 1)]));
  waitingForFile = false;
  state.setRuns([{}], "quiet");
  const cleared = Object.fromEntries(names.map((name) => [name, null]));
  state.update({ ...cleared, ...restart(source.features), ...source });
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
