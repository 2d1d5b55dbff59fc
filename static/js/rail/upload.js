/** A table by button, drop or paste, and what was understood of it. */

import { Failure, upload } from "../api.js";
import { applyFlags, button, find, make, onTyped } from "../dom.js";
import { table } from "../panels/table.js";
import { showBusy } from "../shell/busy.js";
import { openDialog } from "../shell/dialog.js";
import { showError } from "../shell/errors.js";
import * as state from "../state.js";
import { say } from "../words.js";

/** @import { TableView } from "../types.js" */

export const READING = ["sheet", "decimal", "day_first", "encoding"];
const MEGABYTES = 64;
const PREVIEWED_COLUMNS = 60;

/** @type {{id: string, file: Blob, options: Record<string, string>} | null} */
let kept = null;
/** @type {Blob | null} A file that needs its encoding named before it can be read. */
let undecoded = null;
/** @type {TableView | null} */
let previewed = null;

/**
 * @param {() => void} onOffer  A file has been offered.
 * @param {(id: string) => Promise<void>} onRead
 */
export function bindUpload(onOffer, onRead) {
  /** @type {(file: Blob, options?: Record<string, string>) => Promise<void>} */
  const send = async (file, options = {}) => {
    const request = new AbortController();
    const busy = showBusy(say("page.upload.sending"), () => request.abort());
    undecoded = null;
    onOffer();
    try {
      if (file.size > MEGABYTES * 2 ** 20) {
        throw new Failure(say("page.upload.too_large", { megabytes: MEGABYTES }), {
          field: "file",
          status: 413,
        });
      }
      kept = { id: await upload(file, options, busy.progress, request.signal), file, options };
      await onRead(kept.id);
    } catch (error) {
      if (error instanceof Failure && error.field === "encoding") undecoded = file;
      onOffer();
      showError(error);
    } finally {
      busy.done();
    }
  };

  const input = find("#file");
  find("#choose").onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again once it is mended
  };
  const encoding = find("[data-setting=encoding] input");
  onTyped(encoding, () => undecoded && send(undecoded, { encoding: encoding.value }));

  /** @param {DragEvent} event */
  const dragging = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files.length) send(event.dataTransfer.files[0]);
  };
  Object.assign(document, { ondragover: dragging, ondragleave: dragging, ondrop: dragging });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target instanceof Element && target.matches("input[type=text], textarea")) return;
    // A spreadsheet offers its cells as a picture too, so the text comes first.
    const text = clipboardData?.getData("text/plain") ?? "";
    const file = /[\r\n]/.test(text.trim()) ? new Blob([text]) : clipboardData?.files[0];
    if (file) send(file, file instanceof File ? {} : { encoding: "utf-8" });
  });
}

/**
 * Send the file again if the server has forgotten it. Returns whether the page still had it.
 * @param {AbortSignal} signal
 */
export async function sendAgain(signal) {
  if (!kept || kept.id !== state.get("dataset")) return false;
  await upload(kept.file, kept.options, () => {}, signal);
  return true;
}

/**
 * @param {TableView | null} read
 * @param {boolean} everyOption  Also those that nothing in the file calls for.
 */
export function reflectUpload(read, everyOption) {
  /** @param {string} name */
  const open = (name) =>
    everyOption || read?.doubts.includes(name) || state.get(name) !== undefined;
  applyFlags({
    file: read,
    no_file: !read,
    sheet: read && read.sheets.length > 1,
    decimal: open("decimal"),
    day_first: open("day_first"),
    encoding: open("encoding") || undecoded,
  });
  const sheets = find("#sheet");
  if (read && read !== previewed) {
    sheets.replaceChildren(...read.sheets.map((name) => make("option", { value: name }, name)));
    const summary = say("page.upload.read", { rows: read.rows, numeric: read.numeric.length });
    const enlarge = () => openDialog(say("page.upload.title"), summary, ...preview(read, Infinity));
    find("#preview").replaceChildren(button(summary, enlarge), ...preview(read, 3));
  }
  previewed = read;
  sheets.value = read?.sheet ?? "";
}

/**
 * @param {TableView} read
 * @param {number} most  Rows.
 */
function preview({ columns, numeric, preview: rows, lines, warnings }, most) {
  const names = columns.slice(0, PREVIEWED_COLUMNS);
  const kinds = [
    "",
    ...names.map((name) => say(numeric.includes(name) ? "page.upload.number" : "page.upload.text")),
  ];
  const cells = rows.slice(0, most).map((row, i) => [lines[i], ...row.slice(0, PREVIEWED_COLUMNS)]);
  const left = make("ul", { tabindex: "0" }, ...warnings.map((text) => make("li", {}, text)));
  return [
    table({ head: [say("page.upload.line"), ...names], rows: [kinds, ...cells] }),
    ...(warnings.length ? [left] : []),
  ];
}
