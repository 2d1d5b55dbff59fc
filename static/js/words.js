/** What the server put in the page: its sentences, defaults and built-in things. */

import { find } from "./dom.js";
import { count, short } from "./numbers.js";

/**
 * @type {{
 *   words: Record<string, string>,
 *   defaults: Record<string, string | number | boolean | null>,
 *   functions: {name: string, formula: string, teaches: string}[],
 *   datasets: Record<string, {source: string, licence: string, target: string, features: string[]}>,
 * }}
 */
export const data = JSON.parse(find("#data").textContent ?? "");
export const lang = document.documentElement.lang.slice(0, 2);

/**
 * A sentence in pieces, so that a value may be an element. The placeholders are those of locales/.
 * @param {string} key
 * @param {Record<string, string | number | Node>} [values]
 * @returns {(string | Node)[]}
 */
export function pieces(key, values = {}) {
  const template = data.words[key];
  if (template === undefined) throw new Error(`No sentence ${key}`);
  return template.split(/\{([^{}]+)\}/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    const [name, style] = piece.split(":");
    const value = values[name];
    if (value === undefined) throw new Error(`No value for ${name} in ${key}`);
    if (typeof value !== "number") return value;
    if (!style) return short(value);
    const nouns = style.split("|");
    return nouns.length === 2 ? `${count(value)} ${nouns[value === 1 ? 0 : 1]}` : count(value);
  });
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function say(key, values) {
  return pieces(key, values).join("");
}
