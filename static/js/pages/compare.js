/** Compare: up to six runs on one function, on one clock. */

import { find, make, write } from "../dom.js";
import { clicked } from "../numbers.js";
import { CurvePanel } from "../panels/curve.js";
import { MapPanel } from "../panels/map.js";
import { arrange, badge, inked } from "../panels/panel.js";
import { aboutRace, labelsOf } from "../panels/race-story.js";
import { lossValues, SeriesPanel } from "../panels/series.js";
import { SweepPanel } from "../panels/sweep.js";
import { runStyle, SHAPES } from "../plot/theme.js";
import { bindControls, choice } from "../rail/controls.js";
import { loadFunction, Sweeps, workingRate } from "../rail/function.js";
import { bindRace, MOST_RUNS, nameSliders, race, reflectRace, startsDiffer } from "../rail/race.js";
import { Stage } from "../shell/stage.js";
import { failed, narrate, offer } from "../shell/story.js";
import * as state from "../state.js";
import { say } from "../words.js";

/** @import { FunctionView, Point, Run } from "../types.js" */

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

/**
 * A click moves every run's start, unless the runs are there to compare starts.
 * @param {number[]} start
 * @param {number} run
 */
function startAt(start, run) {
  state.update({ step: null }, { next: "quiet" });
  state.update({ start }, startsDiffer() ? { run } : {});
}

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

/** @param {FunctionView | null} view */
function reflect(view) {
  const count = reflectRace(view);
  if (view?.runs.length !== count) return;

  const found = sweeps.of(view.runs.map((_, k) => state.settings(k + 1)));
  nameSliders(view.runs, found);
  sweep.draw(view.runs, found, choice.run - 1);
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

const stage = new Stage({
  route: "/trajectory",
  settings: state.settings,
  load: (runs, signal) => loadFunction(runs.slice(0, MOST_RUNS), { wide: true }, signal),
  draw,
  show: (time) => show(time),
  reflect,
});
bindControls(document);
bindRace(
  () => stage.view,
  () => reflect(stage.view),
);
if (state.runCount() > 1 || state.get("eta", 1)) stage.refresh();
else race("four_rates", { function: state.get("function") ?? null });
