/** Check my numbers: finding the θ values in whatever a student's own code printed. */

import { Failure } from "../api.js";
import { find, onTyped } from "../dom.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { say } from "../words.js";

// Not the digits of a name, such as theta0 or float64.
const NUMBER = /(?<![\w.θ])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w])/gi;
const LABEL = /(?:theta|θ|\b[wbxy])_?\d?\s*[:=]/i;

/** @param {() => number} width  How many parameters there are. */
export function bindHomework(width) {
  const box = find("#homework");
  box.value = state.getAll("check_theta").join("\n");
  if (box.value) find("details:has(#homework)").setAttribute("open", "");
  onTyped(box, () => {
    try {
      const rows = readRows(box.value, width()).map((row) => row.join(","));
      state.update({ check_theta: rows }, { next: "stay" });
    } catch (error) {
      showError(error);
    }
  });
}

/**
 * The numbers stay text, since their digits say how exactly they must match.
 * @param {string} text
 * @param {number} width
 * @returns {string[][]}
 */
export function readRows(text, width) {
  /** @type {(part: string) => string[]} */
  const numbersIn = (part) => part.match(NUMBER) ?? [];
  const lines = text
    .normalize("NFKC")
    .replaceAll("−", "-")
    .split("\n")
    .filter((line) => numbersIn(line).length);
  const all = lines.flatMap(numbersIn);
  // A printed list or array runs on regardless of lines.
  const listed =
    !LABEL.test(text) &&
    (lines.length === 1 ||
      /^\s*(?:array\()?\[[^a-z:]*\]\)?\s*$/i.test(text.replace(/np\.float64|array|e[-+]/g, "")));
  if (listed && all.length % width === 0) {
    return Array.from({ length: all.length / width }, (_, i) =>
      all.slice(i * width, (i + 1) * width),
    );
  }
  const firsts = lines.map((line) => Number(numbersIn(line)[0]));
  const counted = firsts.every((first, i) => first === firsts[0] + i && Number.isInteger(first));
  return lines.map((line) => {
    const label = line.search(LABEL);
    const readings = [
      numbersIn(line),
      numbersIn(/\[.*?\]|\(.*?\)/.exec(line)?.[0] ?? ""),
      label < 0 ? [] : numbersIn(line.slice(label)).slice(0, width),
      counted ? numbersIn(line).slice(1) : [],
    ];
    const row = readings.find((numbers) => numbers.length === width);
    if (!row)
      throw new Failure(say("page.check.unclear", { line: line.trim().slice(0, 60), width }), {
        field: "check_theta",
        status: 422,
      });
    return row;
  });
}
