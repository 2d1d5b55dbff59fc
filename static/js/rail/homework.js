/** Check my numbers: the box that a student pastes into. */

import { Failure } from "../api.js";
import { find, onTyped } from "../dom.js";
import { showError, withdrawError } from "../shell/errors.js";
import * as state from "../state.js";
import { readRows } from "./printed.js";

const box = find("#homework");

/**
 * Returns the function to call with each new run's start, which checks the text against that run.
 * @param {boolean} isFit
 */
export function bindHomework(isFit) {
  let start = [0];
  const read = () => {
    /** @type {string[]} */
    let rows = [];
    withdrawError("check_theta");
    try {
      rows = readRows(box.value, start, isFit).map((row) => row.join(","));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      showError(new Failure(error.message, { field: "check_theta", status: 422 }), {
        lasting: true,
      });
    }
    if (String(rows) !== String(state.getAll("check_theta")))
      state.update({ check_theta: rows }, { next: "stay" });
  };
  box.value = state.getAll("check_theta").join("\n");
  if (box.value) find("details:has(#homework)").setAttribute("open", "");
  onTyped(box, read);
  return /** @param {number[]} first */ (first) => {
    const changed = String(first) !== String(start);
    start = first;
    if (box.value && !state.get("check_theta") && (changed || !box.ariaInvalid)) read();
  };
}
