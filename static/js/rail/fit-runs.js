/** Up to three fits on one clock: setting them up, naming them, and choosing one to edit. */

import { applyFlags, button, find, findAll, press } from "../dom.js";
import { plain, short } from "../numbers.js";
import { runStyle, SHAPES } from "../plot/theme.js";
import { failed } from "../shell/story.js";
import * as state from "../state.js";
import { data, say } from "../words.js";
import { choice } from "./controls.js";

/** @import { FitRun, FitView } from "../types.js" */

export const MOST_RUNS = 3;
const EPOCHS = 10;
const PER_RUN = [
  "eta",
  "method",
  "standardize",
  "optimizer",
  "schedule",
  "t1",
  "max_iters",
  "epochs",
  "batch_size",
  "epsilon",
  "step",
];

/**
 * @param {() => FitView | null} shown
 * @param {() => void} redraw
 */
export function bindRuns(shown, redraw) {
  /** @type {Record<string, () => state.Changes[]>} */
  const presets = {
    // Each at the rate that suits it, so that the difference is the shape of the loss alone.
    scaling: () => [
      { standardize: "false" },
      { standardize: "true", eta: shown()?.features.length === 1 ? 0.1 : "" },
    ],
    methods: () => {
      const batch_size = Math.max(
        2,
        Math.min(32, Math.round((shown()?.runs[0].rows.train ?? 0) / 8)),
      );
      const eta = shown()?.features.length === 1 ? 0.1 : "";
      return [
        { method: "batch", max_iters: EPOCHS, eta },
        { method: "minibatch", epochs: EPOCHS, batch_size, eta },
        { method: "sgd", epochs: EPOCHS, eta: eta && 0.05 },
      ];
    },
  };
  for (const each of findAll("[data-preset]")) {
    each.onclick = () => {
      const runs = presets[each.dataset.preset ?? ""]();
      state.update(Object.fromEntries(PER_RUN.map((name) => [name, null])), { next: "quiet" });
      choice.run = runs.length;
      state.setRuns(runs);
    };
  }
  find("#add-run").onclick = () => {
    const own = state.ownSettings();
    const eta = plain((shown()?.runs[choice.run - 1].eta ?? 0.1) / 3, 2);
    const twin = { ...own[choice.run - 1], eta };
    choice.run = own.length + 1;
    state.setRuns([...own, twin]);
  };
  find("#remove-run").onclick = () => {
    const rest = state.ownSettings().toSpliced(choice.run - 1, 1);
    choice.run = 1;
    state.setRuns(rest);
  };
  const tabs = SHAPES.slice(0, MOST_RUNS).map((shape, k) => {
    const choose = () => {
      choice.run = k + 1;
      redraw();
    };
    return button(`${shape} ${k + 1}`, choose, {
      value: String(k + 1),
      "aria-label": say("page.runs.number", { run: k + 1 }),
    });
  });
  find("#run-tabs").append(...tabs);
}

/** @param {FitView | null} view */
export function reflectRuns(view) {
  const count = Math.min(MOST_RUNS, state.runCount());
  /** @param {string} name */
  const setting = (name) => state.get(name, choice.run) ?? data.defaults[name];
  findAll("#run-tabs button").forEach((tab, k) => {
    tab.hidden = k >= count;
  });
  press(find("#run-tabs"), String(choice.run));
  find("#add-run").disabled = !view || count === MOST_RUNS;
  applyFlags({
    several: count > 1,
    steps: setting("method") !== "normal",
    stochastic: setting("method") === "sgd" || setting("method") === "minibatch",
    minibatch: setting("method") === "minibatch",
    huber: setting("loss_function") === "huber",
  });
}

/**
 * The runs with their looks and names. Methods differ in what a step costs, so where they differ
 * the clock counts the samples seen.
 * @param {FitView} view
 */
export function runnersOf({ runs }) {
  const unit =
    new Set(runs.filter((run) => run.status !== "solved").map((run) => run.batch_size)).size > 1
      ? "sample"
      : "step";
  /** @type {((run: FitRun) => string)[]} */
  const aspects = [
    (run) => say(`choice.method.${run.method}`),
    (run) => say(run.standardize ? "page.scaled" : "page.raw_short"),
    (run) => say(`choice.loss_function.${run.loss_function}`),
    (run) => say(`optimizer.${run.optimizer}.short`),
    (run) => say(`choice.schedule.${run.schedule}`),
    (run) => `η ${short(run.eta ?? 0, 2)}`,
  ];
  const telling = aspects.find((aspect) => new Set(runs.map(aspect)).size === runs.length);
  const runners = runs.map((run, k) => ({
    run,
    times: unit === "sample" ? run.samples : run.iteration,
    style: runStyle(k),
    label:
      runs.length === 1 ? undefined : (telling?.(run) ?? say("page.runs.number", { run: k + 1 })),
  }));
  return { runners, unit };
}

/**
 * One click that makes a failed or stalled run work.
 * @param {FitRun} run
 */
export function remedyFor(run) {
  /** @type {(text: string, changes: state.Changes) => {text: string, act: () => void}} */
  const remedy = (text, changes) => ({
    text,
    act() {
      state.update({ step: null }, { next: "quiet" });
      state.update(changes, { run: choice.run });
    },
  });
  if (
    run.loss_function === "absolute" &&
    run.schedule === "constant" &&
    ["max_iters", "oscillating"].includes(run.status)
  ) {
    return remedy(say("page.try_decay"), { schedule: "cosine" });
  }
  const stalled =
    run.status === "max_iters" && run.floor !== null && !state.get("max_iters", choice.run);
  if (!failed(run) && !stalled) return null;
  const ravine = (run.condition_number ?? 0) > 500;
  if (ravine && !run.standardize)
    return remedy(say("page.try_scaling"), { standardize: "true", eta: null });
  if (ravine && stalled) return remedy(say("page.try_exact"), { method: "normal" });
  if (!state.get("eta", choice.run)) return null;
  if (!run.eta_limit || run.method !== "batch") return remedy(say("page.try_auto"), { eta: null });
  const eta = Number(plain(run.eta_limit * 0.4, 1));
  return remedy(say("page.try_rate", { eta }), { eta });
}
