/** Descend: one run on one function, explained step by step. */

import { applyFlags, find, write } from "../dom.js";
import { clicked, short } from "../numbers.js";
import { ChecksPanel } from "../panels/checks.js";
import { CurvePanel } from "../panels/curve.js";
import { MapPanel } from "../panels/map.js";
import { arrange, badge } from "../panels/panel.js";
import { SeriesPanel } from "../panels/series.js";
import { StepsPanel } from "../panels/steps.js";
import { swarmTracks } from "../panels/swarm.js";
import { drawUpdate } from "../panels/update.js";
import { runStyle } from "../plot/theme.js";
import { bindControls, showZones } from "../rail/controls.js";
import {
  bindFunction,
  loadFunction,
  reflectFunction,
  Sweeps,
  workingRate,
} from "../rail/function.js";
import { bindHomework } from "../rail/homework.js";
import { Stage } from "../shell/stage.js";
import { failed, narrate, offer } from "../shell/story.js";
import * as state from "../state.js";
import { rowAt } from "../timeline.js";
import { say } from "../words.js";

/** @import { FunctionView, Point, Restarts, Run } from "../types.js" */

/** @param {number[]} start */
const startAt = (start) => state.update({ start, restarts: null, step: null });
const curve = new CurvePanel(say("page.panel.curve"));
const map = new MapPanel(startAt, (view) =>
  state.update({ view: view === "3d" ? view : null }, { next: "stay" }),
);
const loss = new SeriesPanel(say("page.panel.loss"));
const [steps, checks] = [new StepsPanel(), new ChecksPanel()];
const sweeps = new Sweeps(() => reflect(stage.view));
const recheck = bindHomework(false);
const style = runStyle(0);
let show = /** @param {number} _ */ (_) => {};

/** @param {FunctionView} view */
function draw(view) {
  const { variables, restarts, maximize } = view;
  const [run] = view.runs;
  const single = variables.length === 1;
  const main = single ? curve : map;
  const shown = variables.map((_, j) => j);
  const name = single ? variables[0] : "θ";
  const points = say("page.points", { points: run.steps + 1 });
  write(
    find("#reason"),
    restarts ? aboutRestarts(view, restarts) : failed(run) ? run.reason : `${run.reason} ${points}`,
  );
  const showUpdate = drawUpdate(find("#update"), run, {
    theta: run.theta,
    shown,
    name,
    ascent: maximize,
  });
  if (restarts) find("#update").replaceChildren();
  arrange(find("#main"), [main]);
  arrange(find("#side"), [loss, !restarts && (checks.draw(run, shown) ? checks : steps)]);
  main.tools.replaceChildren(restarts ? "" : badge(run));
  steps.draw(run, variables);

  const track = {
    times: run.iteration,
    points: /** @type {Point[]} */ (run.theta),
    heights: run.loss,
    style,
  };
  const tracks = restarts ? swarmTracks(restarts) : [track];
  if (single) curve.draw(view, run, style, true);
  else {
    map.title.textContent = say("page.panel.surface");
    const student = /** @type {Point[] | undefined} */ (run.student);
    map.draw({
      land: view.landscape,
      titles: variables,
      tracks,
      solid: state.get("view") === "3d",
      gradients: run.gradient,
      ascent: maximize,
      student,
      restarts,
    });
  }
  const series = tracks.map(({ times, heights = [], style }) => {
    const runaway = restarts
      ? Math.abs(heights[heights.length - 1]) > 1e9
      : run.status === "diverged";
    return { times, values: heights, style, runaway };
  });
  loss.draw(series, { title: `J(${name})`, log: false, unit: "step" });

  let shownRow = -1;
  show = (time) => {
    main.show(time);
    loss.show(time);
    const row = rowAt(run.iteration, time);
    if (row === shownRow) return;
    shownRow = row;
    steps.show(row);
    showUpdate(row);
    narrate(
      aboutStep(view, run, row),
      Boolean(restarts) || failed(run) || row === run.iteration.length - 1,
    );
  };
  return { times: tracks.length ? tracks.map(({ times }) => times) : [[0]] };
}

/** @param {FunctionView | null} view */
function reflect(view) {
  reflectFunction(view);
  applyFlags({ restarts: view?.restarts });
  if (!view) return;
  const [run] = view.runs;
  recheck(run.theta[0]);
  const stuck = failed(run) || run.status === "max_iters";
  const [sweep] = run.eta_limit && !stuck ? [] : sweeps.of([state.settings(1)]);
  showZones(find("[data-setting=eta]"), run, sweep);
  const eta = stuck ? workingRate(sweep) : undefined;
  /** @type {(text: string, changes: state.Changes) => void} */
  const suggest = (text, changes) =>
    offer({ text, act: () => state.update({ ...changes, step: null }) });
  if (eta) suggest(say("page.try_rate", { eta }), { eta });
  else if (run.status === "oscillating")
    suggest(say("page.try_decay"), { schedule: "cosine", max_iters: 100 });
  else if (failed(run) && view.maximize) suggest(say("page.try_descent"), { maximize: null });
  else offer(null);
}

/**
 * @param {FunctionView} view
 * @param {Run} run
 * @param {number} row
 */
function aboutStep({ variables, landscape }, run, row) {
  const [theta, next, gradient] = [run.theta[row], run.update.next[row], run.gradient[row]];
  const [name] = variables;
  if (variables.length === 2) {
    const length = Math.hypot(next[0] - theta[0], next[1] - theta[1]);
    const plain = run.optimizer === "gd" ? "across" : "askew";
    return say(`page.step.${plain}`, {
      slope: short(Math.hypot(...gradient), 3),
      length: short(length, 3),
    });
  }
  if (gradient[0] === 0 && next[0] === theta[0]) return say("page.step.level", { name });
  const sign = say(gradient[0] < 0 ? "page.step.negative" : "page.step.positive");
  const way = say(next[0] > theta[0] ? "page.step.right" : "page.step.left");
  const sentence = say(run.optimizer === "gd" ? "page.step.follows" : "page.step.remembers", {
    sign,
    name,
    way,
  });
  const [goal] = landscape.minima[0] ?? [];
  if (run.optimizer !== "gd" || !run.eta_limit || goal === undefined) return sentence;
  const factor = 1 - (2 * run.update.eta[row][0]) / run.eta_limit;
  return `${sentence} ${say(factor >= 0 ? "page.step.closes" : "page.step.overshoots", { percent: short(100 * (factor >= 0 ? 1 - factor : -factor), 3) })}`;
}

/**
 * @param {FunctionView} view
 * @param {Restarts} restarts
 */
function aboutRestarts({ landscape }, { balls, counts, best }) {
  if (!best.length) return say("page.restarts.none", { balls: balls.length });
  const found = counts.filter((count) => count > 0).length;
  const count = best.reduce((sum, i) => sum + counts[i], 0);
  const value = Number(landscape.values[best[0]].toFixed(10));
  return say("page.restarts.told", { balls: balls.length, found, count, value });
}

const stage = new Stage({
  route: "/trajectory",
  settings: state.settings,
  load(runs, signal) {
    /** @type {(name: string, most: number) => number} */
    const whole = (name, most) =>
      Math.max(0, Math.min(most, Math.floor(Number(state.get(name))) || 0));
    return loadFunction(
      runs.slice(0, 1),
      { restarts: whole("restarts", 60), restart_seed: whole("restart_seed", 1e9) },
      signal,
    );
  },
  draw,
  show: (time) => show(time),
  reflect,
});
curve.plot.onClick(({ point, x }) => startAt([clicked(point[0], x)]));
find("#drop-again").onclick = () =>
  state.update({ restart_seed: (Number(state.get("restart_seed")) || 0) + 1, step: null });
bindControls(document);
bindFunction((changes) => state.update({ eta: stage.view?.runs[0].eta ?? null, ...changes }));
stage.refresh();
