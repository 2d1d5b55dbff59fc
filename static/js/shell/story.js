/** The explanation under the panels. */

import { find, write } from "../dom.js";

/** @import { Run } from "../types.js" */

/**
 * Show this step's sentence, or the verdict once the run is over or if it fails.
 * @param {string} sentence
 * @param {boolean} verdictInstead
 */
export function narrate(sentence, verdictInstead) {
  write(find("#sentence"), sentence);
  find("#sentence").classList.toggle("waiting", verdictInstead);
  find("#reason").classList.toggle("waiting", !verdictInstead);
}

/**
 * Offer one click that makes a failed run work.
 * @param {{text: string, act: () => void} | null} remedy
 */
export function offer(remedy) {
  const element = find("#remedy");
  element.hidden = !remedy;
  write(element, remedy?.text ?? "");
  element.onclick = remedy?.act ?? null;
}

/** As a run's status, and as its manner. */
export const FAILURES = ["diverged", "undefined", "oscillating"];

/** @param {Run} run */
export const failed = ({ status }) => FAILURES.includes(status);

/** @param {Run} run */
export const arrived = ({ status, manner }) => status === "converged" && manner !== "stalls";
