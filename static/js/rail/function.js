/** What Descend and Compare share: choosing or typing a function, its start, and its sweeps. */

import { Failure, view } from "../api.js";
import { applyFlags, fill, find, findAll, onTyped, write } from "../dom.js";
import { showError, withdrawError } from "../shell/errors.js";
import * as state from "../state.js";
import { data, say } from "../words.js";
import { reflectControls, setSpan } from "./controls.js";

/** @import { FunctionView, Landscape, Settings, Sweep } from "../types.js" */

const [names, formula] = [find("#function-name"), find("#formula")];
/** @type {Landscape | undefined} */
let landscape;
let typed = 0;

/** @param {(changes: state.Changes) => unknown} change */
export function bindFunction(change) {
  names.onchange = () => {
    withdrawError("function");
    if (names.value) change({ function: names.value, start: null, eta: null, check_theta: null });
    else formula.select();
  };
  onTyped(formula, async () => {
    const [text, turn] = [formula.value, ++typed];
    if (!text.trim()) return;
    const boxes = findAll("[data-setting=start][data-index]:not([hidden]) input[type=text]");
    const before = boxes.map((box) => Number(box.value) || 0);
    try {
      const { start } = await view("start", { function: text, start: before });
      if (turn !== typed) return;
      withdrawError("function");
      change({ function: text, start, check_theta: null });
    } catch (error) {
      if (turn === typed) showError(error, { lasting: true });
    }
  });
}

/**
 * A landscape that the page already has is not sent again.
 * @param {Settings[]} runs
 * @param {object} extras
 * @param {AbortSignal} signal
 * @returns {Promise<FunctionView>}
 */
export async function loadFunction(runs, extras, signal) {
  const answer = await view(
    "function",
    { runs, ...extras, have: landscape ? [landscape.key] : [] },
    signal,
  );
  if (answer.landscape.key !== landscape?.key) landscape = answer.landscape;
  return { ...answer, landscape };
}

/** @param {FunctionView | null} shown */
export function reflectFunction(shown) {
  const name = state.get("function") ?? "quadratic";
  const known = data.functions.find((each) => each.name === name.toLowerCase());
  names.value = known?.name ?? "";
  if (!formula.ariaInvalid) fill(formula, known?.formula ?? name);
  write(find("#teaches"), known?.teaches ?? "");
  if (shown) {
    const typeset = find("#typeset");
    typeset.hidden = Boolean(known);
    // The server builds this markup from the parsed formula; nothing typed is in it as typed.
    if (typeset.dataset.formula !== shown.formula) typeset.innerHTML = shown.mathml;
    typeset.dataset.formula = shown.formula;
    typeset.tabIndex = shown.formula.length > 24 ? 0 : -1; // a long one scrolls
    applyFlags({ surface: shown.variables.length === 2, steps: true });
    shown.variables.forEach((variable, j) => {
      const slider = find(`[data-setting=start][data-index="${j}"]`);
      const label = say("page.start", { variable });
      setSpan(slider, shown.landscape.window[j]);
      write(find(".name", slider), label);
      find("input[type=range]", slider).setAttribute("aria-label", label);
    });
  }
  reflectControls(shown?.runs ?? []);
}

/** The sweeps over η for the runs on the page. They do not depend on η, so they are kept. */
export class Sweeps {
  /** @type {Map<string, Sweep>} */
  kept = new Map();
  /** @type {string[]} */
  wanted = [];
  request = new AbortController();
  timer = 0;

  /** @param {() => void} onArrival */
  constructor(onArrival) {
    this.onArrival = onArrival;
  }

  /**
   * The sweeps that have arrived. The others are fetched once the settings stop moving.
   * @param {Settings[]} runs
   */
  of(runs) {
    const keys = runs.map(({ eta, check_theta, check_gradient, ...rest }) => JSON.stringify(rest));
    const missing = [...new Set(keys)].filter((key) => !this.kept.has(key));
    if (missing.some((key) => !this.wanted.includes(key))) {
      this.wanted = missing;
      this.request.abort();
      this.request = new AbortController();
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.#fetch(missing, this.request.signal), 150);
    }
    return keys.map((key) => this.kept.get(key));
  }

  /**
   * @param {string[]} keys
   * @param {AbortSignal} signal
   */
  async #fetch(keys, signal) {
    try {
      for (const key of keys) {
        this.kept.set(key, await view("sweep", JSON.parse(key), signal));
        if (this.kept.size > 60) this.kept.delete([...this.kept.keys()][0]);
        this.onArrival();
      }
    } catch (error) {
      // The run's own request reports what is wrong with these settings.
      if (!(error instanceof Failure) && !signal.aborted) throw error;
    }
    if (!signal.aborted) this.wanted = [];
  }
}

/**
 * The smallest rate that converges nearly as soon as any does; the very quickest is a lucky hit.
 * @param {Sweep | undefined} sweep
 */
export function workingRate(sweep) {
  const { eta: rates = [], steps: needed = [], manner: manners = [] } = sweep ?? {};
  // A rate whose neighbours fail works only by landing exactly on the spot.
  const tried = rates.map((eta, i) => ({
    eta,
    steps: needed[i - 1] && needed[i - 2] ? (needed[i] ?? Infinity) : Infinity,
    manner: manners[i],
  }));
  const calm = tried.filter(({ steps, manner }) => steps < Infinity && manner !== "zigzags");
  const choices = calm.length ? calm : tried.filter(({ steps }) => steps < Infinity);
  const fewest = Math.max(20, Math.min(...choices.map(({ steps }) => steps)));
  return choices.find(({ steps }) => steps <= 1.5 * fewest)?.eta;
}
