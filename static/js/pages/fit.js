/** Fit: a line moving through its data, as its point moves down the map. */

import { find, findAll, make, write } from "../dom.js";
import { plain, short } from "../numbers.js";
import { ChecksPanel } from "../panels/checks.js";
import { DataPanel } from "../panels/data.js";
import { DegreesPanel } from "../panels/degrees.js";
import { attachHandles } from "../panels/handles.js";
import { MapPanel } from "../panels/map.js";
import { MetricsPanel } from "../panels/metrics.js";
import { arrange, badge, inked } from "../panels/panel.js";
import { lossValues, SeriesPanel } from "../panels/series.js";
import { drawUpdate } from "../panels/update.js";
import { SHAPES } from "../plot/theme.js";
import { bindControls, choice, reflectControls, showZones } from "../rail/controls.js";
import { bindRuns, MOST_RUNS, reflectRuns, remedyFor, runnersOf } from "../rail/fit-runs.js";
import { bindHomework } from "../rail/homework.js";
import {
  bindSource,
  editPoints,
  fitSettings,
  isEditable,
  loadFit,
  OPENING,
  reflectSource,
} from "../rail/source.js";
import { Stage } from "../shell/stage.js";
import { failed, narrate, offer } from "../shell/story.js";
import * as state from "../state.js";
import { rowAt } from "../timeline.js";
import { say } from "../words.js";

/** @import { Runner } from "../panels/data.js" */
/** @import { FitRun, FitView, Point } from "../types.js" */

const MOST_PATHS = 16;

const points = new DataPanel();
const maps = [0, 1].map(
  (m) =>
    new MapPanel(
      ([x, y]) => {
        const [origin, across, up] = stage.view?.maps[m].to_data ?? [];
        startAt(
          origin.map((value, j) => value + x * across[j] + y * up[j]),
          "replay",
        );
      },
      (view) => state.update({ view: view === "3d" ? view : null }, { next: "stay" }),
    ),
);
const loss = new SeriesPanel();
const decay = new SeriesPanel(say("page.panel.decay"));
const paths = new SeriesPanel(say("page.panel.paths"));
const degrees = new DegreesPanel((degree) => state.update({ degree, ...NEW_WIDTH }));
const metrics = new MetricsPanel((rows) => state.update({ metrics: rows }, { next: "stay" }));
const checks = new ChecksPanel();
const NEW_WIDTH = { start: null, pair: null, check_theta: null };
let show = /** @param {number} _ */ (_) => {};

/**
 * @param {number[]} start
 * @param {state.Next} next
 */
function startAt(start, next) {
  const digits = stage.view?.maps.every(({ equal, standardized }) => equal && !standardized)
    ? 5
    : 10;
  state.update(
    { start: start.map((value) => plain(value, digits)), random_start: null, step: null },
    { next },
  );
}

/** @param {FitView} view */
function draw(view) {
  choice.run = Math.min(choice.run, view.runs.length);
  const { runners, unit } = runnersOf(view);
  const { run, times, label, style } = runners[choice.run - 1];
  const names = [
    say("page.intercept"),
    ...(view.features.length === 1 ? [say("page.slope")] : view.features),
  ];
  const moves = view.runs.some(({ status }) => status !== "solved");

  const convention = [
    say(`page.loss.${run.loss_function}`),
    say(run.standardize ? "page.theta_scaled" : "page.theta_raw", {
      a: names[view.pair[0]],
      b: names[view.pair[1]],
    }),
  ].join("\u2003");
  const showUpdate = drawUpdate(find("#update"), run, {
    theta: run.path,
    shown: view.pair,
    name: "θ",
    convention,
  });
  if (run.status === "solved")
    find("#update").replaceChildren(
      make("div", {}, say("page.normal_equation")),
      make("div", { class: "convention" }, say(`page.loss.${run.loss_function}`)),
    );
  find("#reason").replaceChildren(label ? inked(`${label}: `, style) : "", run.reason);

  const shownMaps = view.degree > 1 && !moves ? [] : maps.slice(0, view.maps.length);
  const decays = runners.filter(
    (each) => each.run.schedule !== "constant" && each.run.status !== "solved",
  );
  const extra = checks.draw(run, view.pair)
    ? checks
    : view.features.length > 1 && run.status !== "solved"
      ? paths
      : decays.length > 0 && decay;
  const overfit = view.by_degree && degrees;
  arrange(find("#main"), [points, ...(overfit ? [overfit] : shownMaps)]);
  arrange(find("#side"), [moves && loss, moves && extra, metrics]);

  points.draw(view, runners, choice.run - 1, state.get("residuals") ?? "sticks");
  metrics.draw(view, runners, state.get("metrics") === "train" ? "train" : "test");
  if (view.by_degree) degrees.draw(view.by_degree, view.degree);
  else view.maps.forEach((_, m) => drawMap(view, runners, names, m));
  drawLoss(runners, unit);
  if (extra === decay) {
    const rates = decays.map((each) => ({
      ...each,
      values: each.run.update.eta.map(([eta]) => eta),
    }));
    decay.draw(rates, { title: "η", log: false, unit });
  } else if (extra === paths) {
    const series = view.features.slice(0, MOST_PATHS).map((name, j) => {
      const marked = view.pair.includes(j + 1) || view.features.length <= 4;
      return {
        times,
        values: run.path.map((row) => row[j + 1]),
        style: marked ? { ...style, shape: j % 6 } : { color: "edge", shape: 0 },
        label: marked ? name : undefined,
        name,
        runaway: run.status === "diverged",
      };
    });
    paths.draw(series, { title: "", log: false, unit });
  }

  const playing = [
    points,
    ...(overfit ? [] : shownMaps),
    ...(moves ? [loss] : []),
    ...(extra instanceof SeriesPanel ? [extra] : []),
  ];
  let shownRows = "";
  show = (time) => {
    for (const panel of playing) panel.show(time);
    const rows = runners.map((each) => rowAt(each.times, time));
    if (String(rows) === shownRows) return;
    shownRows = String(rows);
    const row = rows[choice.run - 1];
    metrics.show(time);
    showUpdate(row);
    narrate(aboutStep(view, run, row), failed(run) || row === times.length - 1);
  };
  return { times: runners.map((each) => each.times), unit };
}

/**
 * @param {FitView} view
 * @param {Runner[]} runners
 * @param {string[]} names  Of the parameters.
 * @param {number} m
 */
function drawMap({ maps: lands, pair, features }, runners, names, m) {
  const [panel, land] = [maps[m], lands[m]];
  /** @type {(row: number[]) => Point} */
  const project = (row) => [row[pair[0]], row[pair[1]]];
  const here = runners.filter(({ run }) => run.map === m);
  const tracks = here.map(({ run, times, style, label }) => ({
    times,
    style,
    label: here.length > 1 ? label : undefined,
    points: run.path.map(project),
    heights: run.loss,
  }));
  const space = say(land.standardized ? "page.standardized" : "page.raw");
  const sliced = features.length > 1;
  write(
    panel.title,
    lands.length > 1 ? space : say(sliced ? "page.panel.slice" : "page.panel.lines"),
  );
  if (sliced) pairChoosers(panel, names, pair);
  else panel.tools.replaceChildren();
  const titles = pair.map((j) =>
    land.standardized && lands.length === 1
      ? say("page.axis.scaled", { name: names[j] })
      : names[j],
  );
  const student = here.find(({ run }) => run.student)?.run.student?.map(project);
  panel.draw({
    land,
    titles,
    tracks,
    student,
    solid: state.get("view") === "3d",
    note: sliced ? say("page.map.slice") : "",
  });
}

/**
 * @param {MapPanel} panel
 * @param {string[]} names
 * @param {number[]} pair
 */
function pairChoosers(panel, names, pair) {
  if (panel.tools.dataset.names !== String(names) || !panel.tools.children.length) {
    const choosers = [0, 1].map((axis) => {
      const options = names.map((name, j) => make("option", { value: String(j) }, name));
      return make(
        "select",
        { "aria-label": say(axis ? "page.map.up" : "page.map.across") },
        ...options,
      );
    });
    panel.tools.dataset.names = String(names);
    panel.tools.replaceChildren(...choosers);
  }
  findAll("select", panel.tools).forEach((chooser, axis) => {
    chooser.value = String(pair[axis]);
    chooser.onchange = () => {
      const j = Number(chooser.value);
      state.update(
        { pair: pair.includes(j) ? pair.toReversed() : pair.with(axis, j) },
        { next: "stay" },
      );
    };
  });
}

/**
 * @param {Runner[]} runners
 * @param {string} unit
 */
function drawLoss(runners, unit) {
  const runs = runners.map(({ run }) => run);
  const { values, known, log } = lossValues(
    runs,
    runs.map(({ floor }) => floor),
  );
  const series = runners.map((each, k) => ({
    ...each,
    values: values[k],
    runaway: each.run.status === "diverged",
  }));
  write(
    loss.title,
    say(
      runners.length > 1
        ? "page.panel.loss_short"
        : known
          ? "page.panel.above_minimum"
          : "page.panel.loss",
    ),
  );
  const verdicts = runners.map(({ run, style }) => {
    const verdict = badge(
      run,
      runners.length > 1 || loss.element.clientWidth < 440 ? "brief" : "verdict",
    );
    if (runners.length > 1) verdict.prepend(inked(`${SHAPES[style.shape]} `, style));
    return verdict;
  });
  loss.tools.replaceChildren(...(unit === "sample" && !runs.some(failed) ? [] : verdicts));
  loss.draw(series, { title: known ? "J − J*" : "J", log, unit });
}

/**
 * @param {FitView} view
 * @param {FitRun} run
 * @param {number} row
 */
function aboutStep({ features }, run, row) {
  const best = run.exact?.metrics.train.mse;
  const mse = run.history.train.mse[row];
  if (row === 0 && state.get("start") && typeof best === "number") {
    return say("page.step.yours", { mse: short(mse), best: short(best) });
  }
  if (run.method !== "batch") {
    const epoch = Math.floor(run.samples[row] / run.rows.train) + 1;
    return say("page.step.stochastic", { epoch, rows: run.batch_size, all: run.rows.train });
  }
  if (features.length > 1)
    return say("page.step.many", { count: features.length, mse: short(mse) });
  const [intercept, slope] = run.update.next[row].map((next, j) =>
    say(next > run.path[row][j] ? "page.step.rises" : "page.step.falls"),
  );
  const side = say(run.gradient[row][0] < 0 ? "page.step.below" : "page.step.above");
  return say(run.gradient[row][0] === 0 ? "page.step.dot" : "page.step.line", {
    side,
    intercept,
    slope,
  });
}

/** @param {FitView | null} view */
function reflect(view) {
  reflectRuns(view);
  reflectControls(view?.runs ?? []);
  reflectSource(view);
  points.plot.element.classList.toggle("handled", isEditable(view));
  const run = view?.runs[choice.run - 1];
  if (!run) return;
  showZones(find("[data-setting=eta]"), run);
  offer(remedyFor(run));
}

const stage = new Stage({
  route: "/fit",
  settings: fitSettings,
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
  // A start or a pair made for another number of parameters would be refused.
  if (name === "degree" || name === "n_features") state.update(NEW_WIDTH, { next: "quiet" });
  if (name === "degree")
    state.update(
      { method: "normal", loss_function: null, eta: null, standardize: null },
      { next: "quiet" },
    );
  return name === "residuals" ? "stay" : "replay";
});
bindSource();
bindRuns(
  () => stage.view,
  () => stage.redraw(),
);
bindHomework(() => (stage.view?.features.length ?? 1) + 1);
if (!state.hasSettings()) state.update(OPENING, { next: "quiet" });
stage.refresh();
