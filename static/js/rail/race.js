/** The runs of a race: a slider for each, adding and removing them, and the one-click set-ups. */

import { view as ask } from "../api.js";
import { find, findAll } from "../dom.js";
import { plain } from "../numbers.js";
import { inked } from "../panels/panel.js";
import { runStyle, SHAPES } from "../plot/theme.js";
import { showBusy } from "../shell/busy.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { say } from "../words.js";
import { bindControls, choice, showZones } from "./controls.js";
import { bindFunction, reflectFunction } from "./function.js";

/** @import { FunctionView, Run, Sweep } from "../types.js" */

export const MOST_RUNS = 6;

const list = find("#runs");
let racing = new AbortController();
/** @type {() => FunctionView | null} */
let shown = () => null;
let onChoice = () => {};

export const startsDiffer = () => state.ownSettings().some((settings) => "start" in settings);

/** @param {Run[]} runs */
const optimizersDiffer = (runs) => new Set(runs.map((run) => run.optimizer)).size > 1;

/**
 * @param {() => FunctionView | null} current
 * @param {() => void} chosen  Called when another run is chosen.
 */
export function bindRace(current, chosen) {
  [shown, onChoice] = [current, chosen];
  bindFunction((changes) => {
    const mixed = optimizersDiffer(shown()?.runs ?? []);
    // While a formula is being typed the rates stay; another built-in function brings its own.
    if ("eta" in changes) race(mixed ? "optimizers" : "four_rates", changes);
    else state.update(changes);
  });
  for (const each of findAll("[data-race]")) each.onclick = () => race(each.dataset.race ?? "");
  find("#add-run").onclick = () => {
    const own = state.ownSettings();
    const eta = shown()?.runs[choice.run - 1]?.eta ?? 0.1;
    const twin = { ...own[choice.run - 1], eta: plain(eta * 3, 2) };
    choice.run = own.length + 1;
    state.setRuns([...own, twin]);
  };
}

/**
 * Returns how many runs the link has.
 * @param {FunctionView | null} view
 */
export function reflectRace(view) {
  const count = Math.min(MOST_RUNS, state.runCount());
  while (list.children.length > count) list.lastElementChild?.remove();
  while (list.children.length < count) list.append(runControls(list.children.length + 1));
  choice.run = Math.min(choice.run, count);
  find("#add-run").hidden = count === MOST_RUNS;
  for (const remove of findAll(".remove", list)) remove.disabled = count === 1;
  const starts = findAll("[data-setting=start][data-index]");
  for (const slider of starts) slider.dataset.run = startsDiffer() ? "chosen" : "";
  reflectFunction(view);
  for (const slider of startsDiffer() && view ? starts : []) {
    find(".name", slider).prepend(inked(`${SHAPES[choice.run - 1]} `, runStyle(choice.run - 1)));
  }
  return count;
}

/**
 * @param {Run[]} runs
 * @param {(Sweep | undefined)[]} found
 */
export function nameSliders(runs, found) {
  const mixed = optimizersDiffer(runs);
  findAll(".run > .slider", list).forEach((slider, k) => {
    const run = runs[k];
    const name = mixed ? `${say(`optimizer.${run.optimizer}.short`)} η` : "η";
    find(".name", slider).replaceChildren(inked(`${SHAPES[k]} `, runStyle(k)), name);
    showZones(slider, run, found[k]);
  });
}

/** @param {number} run */
function runControls(run) {
  const template = /** @type {HTMLTemplateElement} */ (find("#run", document));
  const block = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
  block.dataset.run = String(run);
  block.setAttribute("aria-label", say("page.runs.number", { run }));
  const [more, fold] = [find(".more", block), find(".stack", block)];
  more.setAttribute("aria-label", say("page.runs.more", { run }));
  more.onclick = () => {
    fold.hidden = !fold.hidden;
    more.setAttribute("aria-expanded", String(!fold.hidden));
  };
  block.addEventListener("focusin", () => {
    choice.run = run;
    onChoice();
  });
  find(".remove", block).onclick = () => {
    more.click();
    find("#runs .more").focus();
    state.setRuns(state.ownSettings().toSpliced(run - 1, 1));
  };
  bindControls(block);
  return block;
}

/**
 * Set up "four_rates" or "optimizers", with rates that the server finds for this function.
 * @param {string} kind
 * @param {state.Changes} [changes]  Made at the same time.
 */
export async function race(kind, changes = {}) {
  racing.abort();
  const request = new AbortController();
  racing = request;
  const busy = showBusy(say("page.working"), () => request.abort());
  document.body.dataset.busy = "true";
  state.update(
    {
      ...changes,
      ...(kind === "optimizers" || !("function" in changes)
        ? { optimizer: null, schedule: null }
        : {}),
      ...(shown() ? { step: null } : {}), // a link that is being opened keeps its step
    },
    { next: "quiet" },
  );
  try {
    state.setRuns((await ask(kind, state.settings(0), request.signal)).runs);
  } catch (error) {
    if (!shown())
      state.setRuns([{}]); // which shows the error over a picture
    else showError(error);
  } finally {
    busy.done();
  }
}
