/** A page's whole state is its link. `run2.eta=0.8` gives the second run a rate of its own. */

import { data } from "./words.js";

/** @import { Settings } from "./types.js" */
/**
 * @typedef {Record<string, string | number | (string | number)[] | null | undefined>} Changes  null removes.
 * @typedef {"replay" | "start" | "end" | "stay" | "quiet"} Next  Where the player goes after it.
 */

const NUMBERED = /^run([1-9])\.(.+)$/;
const params = new URLSearchParams(location.search);
let listener = /** @param {Next} _ */ (_) => {};
let saving = 0;

/** @param {(next: Next) => void} act */
export function onChange(act) {
  listener = act;
}

export function runCount() {
  return Math.max(1, ...[...params.keys()].map((key) => Number(NUMBERED.exec(key)?.[1] ?? 1)));
}

/**
 * Every value given for a setting: the run's own if it has any, or else the shared ones.
 * @param {string} name
 * @param {number} [run]
 */
export function getAll(name, run) {
  const own = `run${run}.${name}`;
  return params.getAll(params.has(own) ? own : name).filter((value) => value !== "");
}

/**
 * @param {string} name
 * @param {number} [run]
 * @returns {string | undefined}
 */
export function get(name, run) {
  return getAll(name, run).at(-1);
}

/** Whether the link names any of the API's settings. */
export function hasSettings() {
  return [...params.keys()].some((key) => key in data.defaults || NUMBERED.test(key));
}

/**
 * What the API is asked for one run. Whatever else the link holds belongs to the page.
 * @param {number} run
 */
export function settings(run) {
  /** @type {Settings} */
  const given = {};
  for (const name of Object.keys(data.defaults)) {
    const values = name === "lang" || name === "format" ? [] : getAll(name, run);
    if (values.length) given[name] = values.length === 1 ? values[0] : values;
  }
  return given;
}

/** The settings in which each run differs from the shared ones. */
export function ownSettings() {
  /** @type {Record<string, string[]>[]} */
  const runs = Array.from({ length: runCount() }, () => ({}));
  for (const key of params.keys()) {
    const [, number, name] = NUMBERED.exec(key) ?? [];
    if (name in data.defaults) runs[Number(number) - 1][name] = params.getAll(key);
  }
  return runs;
}

/**
 * Change settings for one run, or without `run` for all of them.
 * @param {Changes} changes
 * @param {{run?: number, next?: Next}} [how]
 */
export function update(changes, { run, next = "replay" } = {}) {
  const count = runCount();
  for (const [name, value] of Object.entries(changes)) {
    if (run && count > 1) {
      put(`run${run}.${name}`, value ?? "");
      continue;
    }
    for (let each = 1; each <= count; each++) params.delete(`run${each}.${name}`);
    put(name, value);
  }
  if (runCount() < count) put(`run${count}.eta`, get("eta") ?? ""); // a run exists by being named
  changed(next);
}

/**
 * Replace the runs by these, each given as the settings in which it differs.
 * @param {Changes[]} runs
 * @param {Next} [next]
 */
export function setRuns(runs, next = "replay") {
  for (const key of [...params.keys()]) if (NUMBERED.test(key)) params.delete(key);
  runs.forEach((own, i) => {
    const prefix = runs.length > 1 ? `run${i + 1}.` : "";
    const named = Object.keys(own).length ? own : { eta: get("eta") ?? "" };
    for (const [name, value] of Object.entries(named)) put(prefix + name, value ?? "");
  });
  changed(next);
}

/**
 * The page's own link, from its path on.
 * @param {Record<string, string | null>} [changes]
 */
export function link(changes = {}) {
  const copy = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) copy.delete(name);
    else copy.set(name, value);
  }
  const query = copy.toString().replaceAll("%2C", ",");
  return location.pathname + (query && `?${query}`);
}

/**
 * @param {string} key
 * @param {Changes[string]} value
 */
function put(key, value) {
  if (Array.isArray(value) || value === null || value === undefined) params.delete(key);
  else params.set(key, String(value));
  if (Array.isArray(value)) for (const each of value) params.append(key, String(each));
}

/** @param {Next} next */
function changed(next) {
  if (!saving) save();
  if (next !== "quiet") listener(next);
}

/** Browsers refuse more than a few address changes a second, so a drag is saved in intervals. */
function save() {
  saving = 0;
  if (link() === location.pathname + location.search) return;
  history.replaceState(null, "", link());
  saving = window.setTimeout(save, 350);
}
