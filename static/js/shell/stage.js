/** A playing page: controls change the link, the link makes a request, its answer is drawn once. */

import { Failure } from "../api.js";
import { button, find, make, write } from "../dom.js";
import { revealed } from "../panels/panel.js";
import { Player } from "../player.js";
import { choice } from "../rail/controls.js";
import * as state from "../state.js";
import { say } from "../words.js";
import { showBusy } from "./busy.js";
import { openDialog, toast } from "./dialog.js";
import { clearErrors, showError } from "./errors.js";
import { startExport } from "./export.js";
import { onKey, presenting, startHeader } from "./header.js";
import { fillFigures, inScene, setAside, startScene } from "./scene.js";
import { startShare } from "./share.js";

/** @import { Run, Settings } from "../types.js" */
/**
 * @template {{runs: Run[]}} View
 * @typedef {object} Page
 * @property {string} route  Of the API, for exports.
 * @property {(run: number) => Settings} settings
 * @property {(act: () => Promise<Response>) => Promise<Response>} [withData]  Wraps an export.
 * @property {(runs: Settings[], signal: AbortSignal) => Promise<View>} load
 * @property {(view: View) => {times: number[][], unit?: string}} draw
 * @property {(time: number) => void} show
 * @property {(view: View | null) => void} reflect  Set the controls; also after a refusal.
 */

const PATIENCE = 250; // milliseconds that an answer is waited for once a newer one is wanted
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @template {{runs: Run[]}} View */
export class Stage {
  /** @type {View | null} */
  view = null;
  /** @type {AbortController | null} */
  request = null;
  /** @type {state.Next | null} What to do after the request that has yet to be sent. */
  wanted = null;
  impatience = 0;
  reveal = () => {};

  /** @param {Page<View>} page */
  constructor(page) {
    this.page = page;
    const player = new Player(
      (time) => this.view && page.show(time),
      () => this.#byHand(),
    );
    this.player = player;
    startHeader(() => this.redraw());
    startShare(() => (player.playing || state.get("scene") ? null : String(player.mark)));
    startExport(page.route, () => page.settings(choice.run), page.withData);
    state.onChange((next) => {
      if (next !== "stay" && state.get("scene") && inScene) this.#leaveScene();
      this.refresh(next);
    });
    find("#settings").onclick = () => {
      find("#settings").setAttribute(
        "aria-expanded",
        String(find("#rail").classList.toggle("open")),
      );
    };
    const keys = {
      " ": "play",
      ArrowLeft: "back",
      ArrowRight: "forward",
      Home: "first",
      End: "last",
    };
    onKey(
      Object.fromEntries(
        Object.entries(keys).map(([key, name]) => [key, () => player.command(name)]),
      ),
    );
    if (inScene) this.#startScene();
    else this.#startClicker();
  }

  /**
   * Ask for what the link now says. One request is under way at a time, so a drag leaves no pile.
   * @param {state.Next} [next]
   */
  refresh(next = "replay") {
    this.wanted = next;
    document.body.dataset.busy = "true";
    if (!this.request) this.#ask();
    else this.impatience ||= window.setTimeout(() => this.request?.abort(), PATIENCE);
  }

  /** Draw the same answer again, as after a change of theme. */
  redraw() {
    if (!this.view) return;
    this.page.draw(this.view);
    this.page.reflect(this.view);
    this.page.show(this.player.time);
  }

  async #ask() {
    const next = this.wanted ?? "replay";
    const request = new AbortController();
    this.wanted = null;
    this.request = request;
    const busy = showBusy(say("page.working"), () => {
      request.abort();
      toast(
        say("page.cancelled"),
        button(say("page.retry"), () => this.refresh()),
      );
    });
    try {
      const { view, refusal } = await this.#load(request.signal);
      clearErrors();
      this.#present(view, next);
      if (refusal) throw refusal;
    } catch (error) {
      if (!this.wanted) this.page.reflect(this.view);
      if (!this.wanted) showError(error, { retry: () => this.refresh() });
    } finally {
      busy.done();
      clearTimeout(this.impatience);
      this.impatience = 0;
      this.request = null;
      if (this.wanted) this.#ask();
      else document.body.dataset.busy = "false";
    }
  }

  /**
   * With no picture yet to keep, a garbled link is drawn without the settings that were refused.
   * @param {AbortSignal} signal
   */
  async #load(signal) {
    const runs = Array.from({ length: state.runCount() }, (_, k) => this.page.settings(k + 1));
    /** @type {Failure | undefined} */
    let refusal;
    for (;;) {
      try {
        return { view: await this.page.load(runs, signal), refusal };
      } catch (error) {
        const bare = runs.length === 1 && !Object.keys(runs[0]).length;
        if (this.view || bare || !(error instanceof Failure) || ![404, 422].includes(error.status))
          throw error;
        refusal ??= error;
        const field = error.field ?? "";
        if (runs.some((run) => field in run)) for (const run of runs) delete run[field];
        else runs.splice(0, runs.length, {});
      }
    }
  }

  /**
   * @param {View} view
   * @param {state.Next} next
   */
  #present(view, next) {
    const { player } = this;
    const first = !this.view;
    const paused = Number(state.get("step"));
    const [before, wasPlaying, hadEnded] = [player.time, player.playing, player.ended];
    this.view = view;
    fillFigures(view.runs);
    this.#tell(view.runs);
    const { times, unit = "step" } = this.page.draw(view);
    player.load(times, unit);
    this.page.reflect(view);
    if (next === "stay") player.seek(hadEnded ? Infinity : before, wasPlaying);
    else if (next === "end") player.seek(Infinity);
    else if (next === "start" || !revealed()) player.seek(0);
    else if (paused >= 0 && (first || !hadEnded)) player.seek(Math.floor(paused));
    else player.seek(0, !calm.matches);
    if (!first || next !== "replay") this.#saveStep(next !== "replay" || paused >= 0);
  }

  /** @param {Run[]} runs */
  #tell(runs) {
    write(find("#verdict"), revealed() ? runs.map(({ reason }) => reason).join(" ") : "");
    const warnings = [...new Set(runs.flatMap((run) => run.warnings))];
    const notes = find("#notes");
    notes.hidden = !warnings.length;
    write(notes, say("page.notes", { count: warnings.length }));
    notes.onclick = () =>
      openDialog(
        say("page.notes_title"),
        make("ul", {}, ...warnings.map((text) => make("li", {}, text))),
      );
  }

  #byHand() {
    this.#saveStep(true);
    if (revealed() || (!this.player.playing && this.player.time === 0)) return;
    this.reveal();
    this.#showRevealed();
  }

  #showRevealed() {
    this.redraw();
    this.#tell(this.view?.runs ?? []);
    this.player.seek(this.player.time, this.player.playing);
  }

  /** @param {boolean} held  Whether a pause is the user's wish, which the link should keep. */
  #saveStep(held) {
    const step = held && !this.player.playing && !state.get("scene") ? this.player.mark : null;
    state.update({ step }, { next: "quiet" });
  }

  /** A scene's words are true of its own settings only. */
  #leaveScene() {
    this.reveal();
    setAside();
    state.update({ scene: null }, { next: "quiet" });
  }

  #startScene() {
    const { player } = this;
    this.reveal = startScene({
      ready: () => this.view !== null,
      start: () => {
        player.seek(revealed() && calm.matches ? Infinity : 0, revealed());
        this.#showRevealed();
      },
      finish: () => {
        const unfinished = !player.ended;
        player.seek(Infinity);
        return unfinished;
      },
    });
  }

  /** Outside a lesson, a clicker plays and rewinds. */
  #startClicker() {
    onKey(
      { PageDown: () => this.player.command("play"), PageUp: () => this.player.command("first") },
      presenting,
    );
  }
}
