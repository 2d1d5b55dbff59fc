/** Binds the controls that templates/controls.html makes to the settings that they name. */

import { applyFlags, fill, find, findAll, onTyped, press, write } from "../dom.js";
import { clicked, plain } from "../numbers.js";
import * as state from "../state.js";
import { data, say } from "../words.js";

/** @import { Run, Span, Sweep } from "../types.js" */

const TICKS = 200;
/** @type {Record<string, string>} */
const ZONE = { crawls: "glides", glides: "glides", zigzags: "zigzags", oscillating: "zigzags" };

/** The run that the rail's shared controls and an export are about, from 1. */
export const choice = { run: 1 };

/**
 * @param {ParentNode} root
 * @param {(name: string) => state.Next} [next]  Where the player goes after a setting changes.
 */
export function bindControls(root, next = () => "replay") {
  for (const control of findAll("[data-setting]", root)) {
    const { setting: name = "", index, on = "", off = "" } = control.dataset;
    /** @param {string} typed */
    const set = (typed) => {
      const boxes = findAll(`[data-setting=${name}][data-index]:not([hidden]) input[type=text]`);
      const value = index
        ? boxes.map((box, j) => (j === Number(index) ? typed : box.value))
        : typed || null;
      const run = runOf(control);
      if (run) choice.run = run;
      state.update({ [name]: value, ...(typed ? EXCLUDES[name] : {}) }, { run, next: next(name) });
    };
    for (const input of findAll("input, select, button", control)) {
      if (input.type === "text") onTyped(input, () => set(input.value.trim().replaceAll("−", "-")));
      else if (input.type === "checkbox") input.onchange = () => set(input.checked ? on : off);
      else if (input.type === "range") {
        input.oninput = () => {
          find("input[type=text]", control).value = valueAt(control, input.valueAsNumber);
          set(valueAt(control, input.valueAsNumber));
        };
      } else
        input.addEventListener(input.tagName === "SELECT" ? "change" : "click", () =>
          set(input.value),
        );
    }
  }
}

/** @type {Record<string, state.Changes>} Settings that the API takes only one of. */
const EXCLUDES = { start: { random_start: null }, random_start: { start: null } };

/**
 * Show in each control what the link says, or else what the run chose for itself.
 * @param {Run[]} runs
 */
export function reflectControls(runs) {
  for (const control of findAll("[data-setting]")) {
    const { setting: name = "", index, off } = control.dataset;
    const number = runOf(control) ?? choice.run;
    const run = runs[number - 1];
    const all = state.getAll(name, number).join(",");
    const given = index
      ? all.split(",")[Number(index)]
      : all.replaceAll(",", name === "start" ? ", " : ",");
    const usual = chosenBy(run, name, Number(index));
    const value = given || usual;
    const [input, range] = findAll("input, select", control);
    if (!input) press(control, value);
    else if (input.type === "checkbox")
      input.checked = !["", "0", "false", off].includes(value.toLowerCase());
    else if (input.type !== "text")
      input.value = value || (findAll("option", input)[0]?.value ?? "");
    else if (range) {
      fill(input, value);
      if (name === "eta" && run) setSpan(control, run.eta_range);
      const moving =
        range === document.activeElement && valueAt(control, range.valueAsNumber) === value;
      if (!moving) range.valueAsNumber = tickOf(control, Number(value)) || 0;
      range.setAttribute("aria-valuetext", value);
    } else {
      fill(input, given);
      input.placeholder = usual;
    }
  }
  const run = runs[choice.run - 1];
  if (run)
    applyFlags({
      beta1: "beta1" in run.betas,
      beta2: "beta2" in run.betas,
      inverse: run.schedule === "inverse",
    });
}

/**
 * @param {HTMLElement} slider
 * @param {Span} span
 */
export function setSpan(slider, [low, high]) {
  Object.assign(slider.dataset, { low, high });
}

/**
 * Colour an η slider's track by what each rate does: from the known limit, or else from a sweep.
 * @param {HTMLElement} slider
 * @param {Run} run
 * @param {Sweep} [sweep]
 */
export function showZones(slider, { eta_limit: limit, optimizer, schedule }, sweep) {
  const zigzag = limit && optimizer === "gd" ? limit / 2 : null;
  /** @type {[number, string][]} Each zone, from the rate where it begins. */
  let zones = sweep?.eta.map((eta, i) => [eta, ZONE[sweep.manner[i]] ?? "diverges"]) ?? [];
  if (limit)
    zones = [
      [limit / 1e9, "glides"],
      [zigzag ?? limit, "zigzags"],
      [limit, "diverges"],
    ];
  const at = zones.map(([eta]) => Math.max(0, (100 * tickOf(slider, eta)) / TICKS));
  const stops = zones.map(([, zone], i) => `var(--${zone}) ${at[i]}% ${at[i + 1] ?? 100}%`);
  slider.style.setProperty("--zones", stops.length ? `linear-gradient(to right, ${stops})` : null);
  const key = zigzag ? "page.hint.zones" : "page.hint.limit";
  const values = { zigzag: Number(plain(zigzag ?? 0, 3)), limit: Number(plain(limit ?? 0, 3)) };
  write(find(".hint", slider), limit && schedule === "constant" ? say(key, values) : "");
}

/** @param {HTMLElement} control */
function runOf(control) {
  const mark = /** @type {HTMLElement | null} */ (control.closest("[data-run]"))?.dataset.run;
  return mark === "chosen" ? choice.run : Number(mark) || undefined;
}

/**
 * @param {Run | undefined} run
 * @param {string} name
 * @param {number} index  Of a start's component, or NaN for all of it.
 */
function chosenBy(run, name, index) {
  if (name === "start" && run) {
    const start = Number.isNaN(index)
      ? run.theta[0].slice(0, 4)
      : run.theta[0].slice(index, index + 1);
    return start.map((value) => plain(value, 6)).join(", ");
  }
  /** @type {Record<string, unknown>} */
  const chosen = { ...run, ...run?.betas };
  const value = ["eta", "schedule", "t1", "epsilon", "max_iters", "beta1", "beta2"].includes(name)
    ? chosen[name]
    : data.defaults[name];
  return typeof value === "number"
    ? plain(value, Number.isInteger(value) ? 9 : 3)
    : String(value ?? "");
}

/**
 * @param {HTMLElement} slider
 * @param {number} tick
 */
function valueAt({ dataset }, tick) {
  const [low, high, share] = [Number(dataset.low), Number(dataset.high), tick / TICKS];
  if (dataset.scale === "whole") return String(low + tick);
  if (dataset.scale === "linear") return String(clicked(low + share * (high - low), [low, high]));
  const value = low * (high / low) ** share;
  return plain(dataset.scale === "count" ? Math.round(value) : value, 2);
}

/**
 * @param {HTMLElement} slider
 * @param {number} value
 */
function tickOf({ dataset }, value) {
  const [low, high] = [Number(dataset.low), Number(dataset.high)];
  if (dataset.scale === "whole") return value - low;
  const share =
    dataset.scale === "linear"
      ? (value - low) / (high - low)
      : Math.log(value / low) / Math.log(high / low);
  return Math.max(0, Math.min(TICKS, TICKS * share));
}
