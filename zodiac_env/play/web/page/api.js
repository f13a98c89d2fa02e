// Talks to the server. While it cannot be reached, requests wait for it to come back.

import { capital } from "./viewer/dom.js";

const NOTICE_TIME = 6000;
const RETRY_TIME = 1000;
const notice = document.getElementById("notice");
let clearing;

export function notify(text) {
  notice.textContent = capital(text);
  clearTimeout(clearing);
  clearing = setTimeout(() => (notice.textContent = ""), NOTICE_TIME);
}

/** Sending a change again is safe, since the server knows a stale one by its version. */
async function reach(path, options) {
  for (;;) {
    const response = await fetch(`api/${path}`, options).catch(() => null);
    document.getElementById("offline").hidden = response !== null;
    if (response) return response;
    await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
  }
}

/** A refusal is thrown as an error with its `status`. */
async function send(method, path, body) {
  const response = await reach(path, { method, body });
  const answer = await response.json().catch(() => ({ error: "the server failed" }));
  if (!response.ok) throw Object.assign(new Error(capital(answer.error)), { status: response.status });
  return answer;
}

export function get(path, fields = {}) {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return send("GET", `${path}?${new URLSearchParams(given)}`);
}

export const post = (path, fields = {}) =>
  send("POST", path, fields instanceof ArrayBuffer ? fields : JSON.stringify(fields));

export const remove = (path) => send("DELETE", path);

/** Makes a game, and goes to it. A second click meanwhile does nothing. */
export async function open(path, fields) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  const from = location.hash;
  try {
    const { id } = await post(path, fields);
    if (location.hash === from) location.hash = `game/${id}`;
  } finally {
    document.body.ariaBusy = null;
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!event.reason.status) return; // a fault of ours, which the console should show
  event.preventDefault();
  notify(event.reason.message);
});
