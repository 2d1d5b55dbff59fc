/** Compare: up to six runs on one function, on one clock. */

import { view as ask } from "../api.js";
import { find, findAll, make, write } from "../dom.js";
import { clicked, plain, short } from "../numbers.js";
import { CurvePanel } from "../panels/curve.js";
import { MapPanel } from "../panels/map.js";
import { arrange, badge, inked } from "../panels/panel.js";
import { lossValues, SeriesPanel } from "../panels/series.js";
import { SweepPanel } from "../panels/sweep.js";
import { runStyle, SHAPES } from "../plot/theme.js";
import { bindControls, choice, showZones } from "../rail/controls.js";
import {
  bindFunction,
  loadFunction,
  reflectFunction,
  Sweeps,
  workingRate,
} from "../rail/function.js";
import { showBusy } from "../shell/busy.js";
import { showError } from "../shell/errors.js";
import { Stage } from "../shell/stage.js";
import { failed, narrate, offer } from "../shell/story.js";
import * as state from "../state.js";
import { pieces, say } from "../words.js";

/** @import { FunctionView, Point, Run } from "../types.js" */

const MOST_RUNS = 6;

const curves = Array.from({ length: MOST_RUNS }, (_, k) => {
  const panel = new CurvePanel();
  panel.plot.onClick(({ point, x }) => startAt([clicked(point[0], x)], k + 1));
  return panel;
});
const map = new MapPanel(
  (start) => startAt(start, choice.run),
  (view) => state.update({ view: view === "3d" ? view : null }, { next: "stay" }),
);
const loss = new SeriesPanel();
const sweep = new SweepPanel((eta) => state.update({ eta }, { run: choice.run }));
const sweeps = new Sweeps(() => reflect(stage.view));
let show = /** @param {number} _ */ (_) => {};
let racing = new AbortController();

/**
 * A click moves every run's start, unless the runs are there to compare starts.
 * @param {number[]} start
 * @param {number} run
 */
function startAt(start, run) {
  state.update({ step: null }, { next: "quiet" });
  state.update({ start }, startsDiffer() ? { run } : {});
}

const startsDiffer = () => state.ownSettings().some((settings) => "start" in settings);

/** @param {FunctionView} view */
function draw(view) {
  const { runs, variables, landscape: land, maximize } = view;
  const labels = labelsOf(view);
  const single = variables.length === 1;
  /** @param {number} k */
  const heading = (k) => inked(`${SHAPES[k]} ${labels[k]}`, runStyle(k));
  /** @param {Run} run */
  const outcome = (run) => [
    make("span", { class: "spoiler" }, say(`page.manner.${run.manner}`)),
    " ",
    badge(run, "brief"),
  ];
  const legend = runs.map((run, k) => make("span", {}, heading(k), " ", badge(run, "brief")));
  find("#update").replaceChildren(...(single ? [] : [make("div", { class: "legend" }, ...legend)]));
  find("#reason").replaceChildren(...aboutRace(view, labels));
  narrate("", true);

  const panels = single ? curves.slice(0, runs.length) : [map];
  find("#main").classList.toggle("joined", !single);
  find("#main").classList.toggle("two-rows", single && runs.length > 4);
  arrange(find("#main"), panels);
  arrange(find("#side"), [loss, sweep]);
  if (single) {
    runs.forEach((run, k) => {
      curves[k].title.replaceChildren(heading(k));
      curves[k].tools.replaceChildren(...outcome(run).slice(runs.length > 4 ? 2 : 0));
      curves[k].draw(view, run, runStyle(k), false);
    });
  } else {
    const tracks = runs.map((run, k) => ({
      times: run.iteration,
      points: /** @type {Point[]} */ (run.theta),
      heights: run.loss,
      style: runStyle(k),
      label: labels[k],
    }));
    map.title.textContent = say("page.panel.surface");
    map.draw({ land, titles: variables, tracks, solid: state.get("view") === "3d" });
  }

  // A run that has gone below the best minimum in sight shows that it is not the function's own.
  const sign = maximize ? -1 : 1;
  const [best] = land.values;
  const lowest = runs.every((run) =>
    run.loss.every((J) => sign * (J - best) > -1e-9 * (1 + Math.abs(best))),
  );
  const { values, known, log } = lossValues(
    runs,
    runs.map(() => (lowest ? best : null)),
    sign,
  );
  write(
    loss.title,
    say(`page.panel.${known ? (maximize ? "below_maximum" : "above_minimum") : "loss"}`),
  );
  loss.draw(
    runs.map((run, k) => ({
      times: run.iteration,
      values: values[k],
      style: runStyle(k),
      label: labels[k],
      runaway: run.status === "diverged",
    })),
    { title: known ? (maximize ? "J* − J" : "J − J*") : "J", log, unit: "step" },
  );
  show = (time) => {
    for (const panel of [...panels, loss]) panel.show(time);
  };
  return { times: runs.map((run) => run.iteration) };
}

/**
 * Each run is named by what sets it apart.
 * @param {FunctionView} view
 */
function labelsOf({ runs, variables }) {
  const name = variables.length === 1 ? variables[0] : "θ";
  /** @type {((run: Run) => string)[]} */
  const aspects = [
    (run) => say(`optimizer.${run.optimizer}.short`),
    (run) => say(`choice.schedule.${run.schedule}`),
    (run) => `${name}₀ = ${run.theta[0].map((value) => short(value, 3)).join(", ")}`,
    (run) => `η = ${short(run.eta)}`,
  ];
  /** @type {(used: typeof aspects) => string[]} */
  const named = (used) => runs.map((run) => used.map((aspect) => aspect(run)).join(", "));
  /** @type {typeof aspects} */
  const used = [];
  for (const aspect of aspects) {
    if (new Set(named([...used, aspect])).size > new Set(named(used)).size) used.push(aspect);
  }
  return named(used.length ? used : aspects.slice(-1));
}

/**
 * @param {FunctionView} view
 * @param {string[]} labels
 */
function aboutRace({ runs, variables }, labels) {
  const simple = runs.every((run) => run.optimizer === "gd" && run.schedule === "constant");
  const limit = runs[0].eta_limit;
  if (simple && limit && variables.length === 1) {
    const factors = runs.flatMap((run, k) => [
      k ? ", " : "",
      inked(short(1 - (2 * run.eta) / limit, 3), runStyle(k)),
    ]);
    return pieces("page.race.factors", {
      curvature: 2 / limit,
      factors: make("span", {}, ...factors),
    });
  }
  const order = runs
    .map((_, k) => k)
    .filter((k) => runs[k].status === "converged")
    .sort((a, b) => runs[a].steps - runs[b].steps);
  /** @param {number} k */
  const name = (k) => inked(labels[k], runStyle(k));
  const [winner] = order;
  const lost = runs.findIndex(failed);
  const first =
    winner === undefined
      ? [say("page.race.none")]
      : pieces("page.race.first", {
          name: name(winner),
          steps: runs[winner].steps,
          count: order.length,
          runs: runs.length,
        });
  return lost < 0 ? first : [...first, " ", name(lost), ": ", runs[lost].reason];
}

/** @param {FunctionView | null} view */
function reflect(view) {
  const count = Math.min(MOST_RUNS, state.runCount());
  const list = find("#runs");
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
  if (view?.runs.length !== count) return;

  const found = sweeps.of(view.runs.map((_, k) => state.settings(k + 1)));
  const mixed = new Set(view.runs.map((run) => run.optimizer)).size > 1;
  findAll(".run > .slider", list).forEach((slider, k) => {
    const run = view.runs[k];
    const name = mixed ? `${say(`optimizer.${run.optimizer}.short`)} η` : "η";
    find(".name", slider).replaceChildren(inked(`${SHAPES[k]} `, runStyle(k)), name);
    showZones(slider, run, found[k]);
  });
  sweep.draw(view.runs, found, choice.run - 1);
  write(sweep.title, say("page.panel.sweep"));
  sweep.tools.replaceChildren(
    inked(say("page.hint.sweep", { shape: SHAPES[choice.run - 1] }), runStyle(choice.run - 1)),
  );
  const eta = failed(view.runs[choice.run - 1]) ? workingRate(found[choice.run - 1]) : undefined;
  offer(
    eta
      ? {
          text: say("page.try_rate", { eta }),
          act: () => state.update({ eta }, { run: choice.run }),
        }
      : null,
  );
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
    reflect(stage.view);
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
async function race(kind, changes = {}) {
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
      step: null,
    },
    { next: "quiet" },
  );
  try {
    state.setRuns((await ask(kind, state.settings(0), request.signal)).runs);
  } catch (error) {
    if (!stage.view)
      state.setRuns([{}]); // which shows the error over a picture
    else showError(error);
  } finally {
    busy.done();
  }
}

const stage = new Stage({
  route: "/trajectory",
  settings: state.settings,
  load: (runs, signal) => loadFunction(runs.slice(0, MOST_RUNS), { wide: true }, signal),
  draw,
  show: (time) => show(time),
  reflect,
});
bindControls(document);
bindFunction((changes) => {
  const mixed = new Set(stage.view?.runs.map((run) => run.optimizer)).size > 1;
  // While a formula is being typed the rates stay; another built-in function brings its own.
  if ("eta" in changes) race(mixed ? "optimizers" : "four_rates", changes);
  else state.update(changes);
});
for (const each of findAll("[data-race]")) each.onclick = () => race(each.dataset.race ?? "");
find("#add-run").onclick = () => {
  const own = state.ownSettings();
  const eta = stage.view?.runs[choice.run - 1]?.eta ?? 0.1;
  const twin = { ...own[choice.run - 1], eta: plain(eta * 3, 2) };
  choice.run = own.length + 1;
  state.setRuns([...own, twin]);
};
if (state.runCount() > 1 || state.get("eta", 1)) stage.refresh();
else race("four_rates", { function: state.get("function") ?? null });
