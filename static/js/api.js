/** Talking to the server. */

import { lang, say } from "./words.js";

/** The server's refusal, or its absence (status 0). */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {{field?: string | null, status?: number, run?: number, position?: number}} [about]
   */
  constructor(message, { field = null, status = 0, run = 0, position = 0 } = {}) {
    super(message);
    this.field = field;
    this.status = status;
    this.run = run;
    this.position = position;
  }
}

/**
 * @param {string} path
 * @param {object} settings
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function post(path, settings, signal, tries = 4) {
  const body = JSON.stringify({ ...settings, lang });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Failure(say("page.offline"));
  });
  if (response.ok) return response;
  if (response.status === 503 && tries > 1) {
    const seconds = Number(response.headers.get("Retry-After")) * (0.5 + Math.random());
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
    return post(path, settings, signal, tries - 1);
  }
  const { detail, field } = await response.json().catch(() => ({ detail: say("page.offline") }));
  const [run, position] = ["X-run", "X-position"].map((name) => Number(response.headers.get(name)));
  throw new Failure(detail, { field, status: response.status, run, position });
}

/**
 * @param {string} name
 * @param {object} settings
 * @param {AbortSignal} [signal]
 */
export async function view(name, settings, signal) {
  return (await post(`/view/${name}`, settings, signal)).json();
}

/**
 * Send a table, and get its id. Unlike `fetch`, XMLHttpRequest tells how much has gone.
 * @param {Blob} file
 * @param {Record<string, string>} options
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export function upload(file, options, onProgress, signal) {
  const form = new FormData();
  form.append("file", file);
  const request = new XMLHttpRequest();
  request.open("POST", `/datasets?${new URLSearchParams({ ...options, lang, max_seconds: "60" })}`);
  request.responseType = "json";
  request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  signal.addEventListener("abort", () => request.abort());
  return new Promise((resolve, reject) => {
    request.onabort = () => reject(signal.reason);
    request.onerror = () => reject(new Failure(say("page.upload.lost"), { field: "file" }));
    request.onload = () => {
      const { id, detail = say("page.offline"), field } = request.response ?? {};
      if (id) resolve(id);
      else reject(new Failure(detail, { field: field ?? "file", status: request.status }));
    };
    request.send(form);
  });
}
