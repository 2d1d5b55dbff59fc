/** The update, worked out in this step's numbers. Each optimizer's lines are among its words. */

import { make, write } from "../dom.js";
import { short, steady } from "../numbers.js";
import { data, pieces } from "../words.js";

/** @import { Run } from "../types.js" */

/**
 * Lay the lines out once. Returns the function that fills them in for a row.
 * @param {HTMLElement} place
 * @param {Run} run
 * @param {{theta: number[][], shown: number[], name: string, ascent?: boolean, convention?: string}} about
 * @returns {(row: number) => void}
 */
export function drawUpdate(place, run, { theta, shown, name, ascent, convention }) {
  const single = shown.length === 1;
  /** @type {Record<string, number[][]>} */
  const columns = { ...run.update, theta, g: run.gradient };
  /** @type {[HTMLElement, string, boolean][]} */
  const slots = [];

  /** @param {string} key */
  const line = (key) => {
    const values = {
      ...run.betas,
      x: name,
      minus: ascent ? "+" : "−",
      ...Object.fromEntries(
        Object.entries(run.betas).map(([beta, value]) => [`rest_${beta}`, 1 - value]),
      ),
    };
    const words = data.words[key];
    const marks = [...words.matchAll(/\{(\w+)\}/g)]
      .map(([, mark]) => mark)
      .filter((mark) => !(mark in values));
    const spans = marks.map((mark) => {
      const kind = mark === "g" || mark === "slope" ? "slope" : mark === "next" ? "result" : "";
      const span = make("span", { class: kind });
      if (mark === "slope") span.textContent = single ? `J′(${name})` : "∇J";
      else slots.push([span, mark, !words.endsWith(`{${mark}}`) && mark !== "theta"]);
      return [mark, span];
    });
    return make("span", {}, ...pieces(key, { ...values, ...Object.fromEntries(spans) }));
  };

  const prefix = `optimizer.${run.optimizer}`;
  const memory = ["v", "s"]
    .filter((part) => `${prefix}.${part}` in data.words)
    .map((part) => line(`${prefix}.${part}`));
  const lines =
    single && memory.length === 2
      ? [[memory[0], "\u2003\u2003", memory[1]]]
      : memory.map((each) => [each]);
  lines.push([line(`${prefix}.theta`)]);
  if (convention) lines.push([make("span", { class: "convention" }, convention)]);
  place.classList.toggle("long", !single || memory.length > 0);
  place.replaceChildren(...lines.map((parts) => make("div", {}, ...parts)));

  return (row) => {
    for (const [span, mark, isOperand] of slots) {
      // Memory that is still all zeros is not sent.
      const values = columns[mark]?.[row] ?? theta[row].map(() => 0);
      const digits = single && (mark === "theta" || mark === "next") ? 5 : 4;
      const text =
        mark === "eta" ? short(values[0]) : shown.map((j) => steady(values[j], digits)).join(", ");
      const bracketed = mark !== "eta" && (!single || (isOperand && text.startsWith("−")));
      write(span, bracketed ? `(${text})` : text);
    }
  };
}
