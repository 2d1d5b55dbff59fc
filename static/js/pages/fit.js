/** Fit: a line moving through its data, as its point moves down the map. */

import { find, write } from "../dom.js";
import { plain } from "../numbers.js";
import { ChecksPanel } from "../panels/checks.js";
import { DataPanel } from "../panels/data.js";
import { DegreesPanel } from "../panels/degrees.js";
import { drawFitStory } from "../panels/fit-story.js";
import { attachHandles } from "../panels/handles.js";
import { LossMapPanel } from "../panels/loss-map.js";
import { MetricsPanel } from "../panels/metrics.js";
import { arrange, badge, inked } from "../panels/panel.js";
import { lossValues, SeriesPanel } from "../panels/series.js";
import { SHAPES, theme } from "../plot/theme.js";
import { bindControls, choice, reflectControls, showZones } from "../rail/controls.js";
import { bindEdits, editPoints, isEditable, reflectEdits } from "../rail/edits.js";
import { bindRuns, MOST_RUNS, reflectRuns, remedyFor, runnersOf } from "../rail/fit-runs.js";
import { bindHomework } from "../rail/homework.js";
import {
  bindSource,
  fitSettings,
  loadFit,
  OPENING,
  reflectSource,
  withUpload,
} from "../rail/source.js";
import { Stage } from "../shell/stage.js";
import { failed, narrate, offer } from "../shell/story.js";
import * as state from "../state.js";
import { rowAt } from "../timeline.js";
import { say } from "../words.js";

/** @import { Runner } from "../panels/data.js" */
/** @import { FitView } from "../types.js" */

const MOST_PATHS = 16;
// A start or a pair made for another number of parameters would be refused.
const NEW_WIDTH = { start: null, pair: null, check_theta: null };

const points = new DataPanel();
const maps = [0, 1].map(
  () =>
    new LossMapPanel(
      (start) => startAt(start, "replay"),
      (changes) => state.update(changes, { next: "stay" }),
    ),
);
const loss = new SeriesPanel();
const decay = new SeriesPanel(say("page.panel.decay"));
const paths = new SeriesPanel(say("page.panel.paths"));
const degrees = new DegreesPanel((degree) => state.update({ degree, ...NEW_WIDTH }));
const metrics = new MetricsPanel((rows) => state.update({ metrics: rows }, { next: "stay" }));
const checks = new ChecksPanel();
const recheck = bindHomework(true);
let methodForLines = "";
let show = /** @param {number} _ */ (_) => {};

/**
 * @param {number[]} start
 * @param {state.Next} next
 */
function startAt(start, next) {
  // Far from the origin, the intercept and the slope nearly cancel, and need more digits.
  const tame = stage.view?.maps.every(({ equal, standardized }) => equal && !standardized);
  const rounded = start.map((value) => plain(value, tame ? 5 : 10));
  state.update({ start: rounded, random_start: null, step: null }, { next });
}

/** @param {FitView} view */
function draw(view) {
  choice.run = Math.min(choice.run, view.runs.length);
  const { runners, unit } = runnersOf(view);
  const chosen = runners[choice.run - 1];
  const names = [
    say("page.intercept"),
    ...(view.features.length === 1 ? [say("page.slope")] : view.features),
  ];
  const tell = drawFitStory(view, chosen, names, state.get("start") !== undefined);

  const moves = view.runs.some(({ status }) => status !== "solved");
  const decaying = runners.filter(({ run }) => run.schedule !== "constant" && run.steps > 0);
  const shownMaps = view.by_degree ? [] : maps.slice(0, view.maps.length);
  const second = view.by_degree ? [degrees] : shownMaps;
  /** @type {ChecksPanel | SeriesPanel | null} */
  let extra = decaying.length ? decay : null;
  if (view.features.length > 1 && chosen.run.steps > 0) extra = paths;
  if (checks.draw(chosen.run, view.pair)) extra = checks;
  const roomBelow = find("#panels").clientWidth > 900 * theme().unit || second.length > 1;
  find("#panels").classList.toggle("solved", !moves);
  arrange(find("#main"), moves ? [points, ...second, !roomBelow && extra] : [points]);
  arrange(find("#side"), moves ? [loss, roomBelow && extra, metrics] : [...second, metrics]);

  points.draw(view, runners, choice.run - 1, state.get("residuals") ?? "sticks");
  metrics.draw(view, runners, state.get("metrics") === "train" ? "train" : "test");
  if (view.by_degree) degrees.draw(view.by_degree, view.degree);
  for (const [m, map] of shownMaps.entries())
    map.drawFit(view, runners, names, m, state.get("view") === "3d");
  if (moves) drawLoss(runners, unit, Boolean(roomBelow && extra));
  if (extra === paths) drawPaths(view, chosen, unit);
  if (extra === decay) {
    const rates = decaying.map((each) => ({ ...each, values: each.run.update.eta.flat() }));
    decay.draw(rates, { title: "η", log: false, unit });
  }

  const playing = [
    points,
    ...shownMaps,
    ...(moves ? [loss] : []),
    ...(extra instanceof SeriesPanel ? [extra] : []),
  ];
  let shownRows = "";
  show = (time) => {
    for (const panel of playing) panel.show(time);
    const rows = runners.map(({ times }) => rowAt(times, time));
    if (String(rows) === shownRows) return;
    shownRows = String(rows);
    const row = rowAt(chosen.times, time);
    metrics.show(time);
    narrate(tell(row), failed(chosen.run) || row === chosen.times.length - 1);
  };
  return { times: runners.map(({ times }) => times), unit };
}

/**
 * @param {Runner[]} runners
 * @param {string} unit
 * @param {boolean} crowded  It shares its row with two other panels.
 */
function drawLoss(runners, unit, crowded) {
  const runs = runners.map(({ run }) => run);
  const { values, known, log } = lossValues(
    runs,
    runs.map(({ floor }) => floor),
  );
  const several = runners.length > 1;
  const narrow = several || crowded || find("#panels").clientWidth < 900 * theme().unit;
  write(loss.title, say(`page.panel.${narrow ? "loss_short" : known ? "above_minimum" : "loss"}`));
  const verdicts = runners.map(({ run, style }) => {
    const verdict = badge(run, several ? "brief" : "verdict");
    if (several) verdict.prepend(inked(`${SHAPES[style.shape]} `, style));
    return verdict;
  });
  loss.tools.replaceChildren(...(unit === "sample" && !runs.some(failed) ? [] : verdicts));
  const series = runners.map((each, k) => ({
    ...each,
    values: values[k],
    runaway: each.run.status === "diverged",
  }));
  loss.draw(series, { title: known ? "J − J*" : "J", log, unit });
}

/**
 * Each coefficient over time. Among many, only the map's two are named.
 * @param {FitView} view
 * @param {Runner} runner
 * @param {string} unit
 */
function drawPaths({ features, pair }, { run, times, style }, unit) {
  const series = features.flatMap((name, j) => {
    const marked = pair.includes(j + 1) || features.length <= 4;
    if (!marked && j >= MOST_PATHS) return [];
    return {
      times,
      name,
      values: run.path.map((row) => row[j + 1]),
      style: marked ? { ...style, shape: j % 6 } : { color: "contour", shape: 0 },
      label: marked ? name : undefined,
      runaway: run.status === "diverged",
    };
  });
  series.sort((a, b) => Number(Boolean(a.label)) - Number(Boolean(b.label)));
  paths.draw(series, { title: "", log: false, unit });
}

/** @param {FitView | null} view */
function reflect(view) {
  reflectRuns(view);
  reflectControls(view?.runs ?? []);
  reflectSource(view);
  reflectEdits(view);
  const run = view?.runs[choice.run - 1];
  if (!run) return;
  showZones(find("[data-setting=eta]"), run);
  offer(remedyFor(run));
  recheck(run.path[0]);
}

/** Powers of one feature are far too correlated for descent; back at a line, descent returns. */
function solveCurvesExactly() {
  const curved = Number(find("[data-setting=degree] input").value) > 1;
  const [run, ...others] = stage.view?.runs ?? [];
  if (curved && stage.view?.degree === 1 && !others.length && run.floor !== null && run.steps) {
    methodForLines = run.method;
    state.update({ method: "normal" }, { next: "quiet" });
  } else if (!curved && methodForLines) {
    state.update({ method: methodForLines }, { next: "quiet" });
    methodForLines = "";
  }
}

const stage = new Stage({
  route: "/fit",
  settings: fitSettings,
  withData: withUpload,
  /** @returns {Promise<FitView>} */
  async load(runs, signal) {
    const kept = stage.view?.maps ?? [];
    const pair = state.getAll("pair").map(Number).filter(Number.isSafeInteger).slice(0, 2);
    const view = await loadFit(
      runs.slice(0, MOST_RUNS),
      { pair, have: kept.map(({ key }) => key) },
      signal,
    );
    return {
      ...view,
      maps: view.maps.map((map) => ({ ...kept.find(({ key }) => key === map.key), ...map })),
    };
  },
  draw,
  show: (time) => show(time),
  reflect,
});
attachHandles(points, {
  allowed: () => ({
    points: isEditable(stage.view),
    line: stage.view?.features.length === 1 && stage.view.runs[choice.run - 1].status !== "solved",
  }),
  onPoints: editPoints,
  onLine: (start) => startAt(start, "start"),
  onRelease: () => stage.redraw(),
});
bindControls(document, (name) => {
  if (name === "degree" || name === "n_features") state.update(NEW_WIDTH, { next: "quiet" });
  if (name === "degree") solveCurvesExactly();
  return name === "residuals" ? "stay" : "replay";
});
bindSource();
bindEdits();
bindRuns(
  () => stage.view,
  () => stage.redraw(),
);
if (!state.hasSettings()) state.update(OPENING, { next: "quiet" });
stage.refresh();
