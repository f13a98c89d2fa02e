// Talks to the server, and tells the person what it refused.

import { capital } from "./viewer/dom.js";

const NOTICE_TIME = 6000;
let clearing;

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = capital(text);
  clearTimeout(clearing);
  clearing = setTimeout(() => (notice.textContent = ""), NOTICE_TIME);
}

async function send(method, path, body) {
  const response = await fetch(`api/${path}`, { method, body }).catch(() => {
    throw new Error("the server cannot be reached: start it again to go on");
  });
  const answer = await response.json().catch(() => ({ error: "the server failed" }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export function get(path, fields = {}) {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return send("GET", `${path}?${new URLSearchParams(given)}`);
}

export const post = (path, fields = {}) =>
  send("POST", path, fields instanceof Blob ? fields : JSON.stringify(fields));

export const remove = (path) => send("DELETE", path);

/** Makes a game, and goes to it. A second click meanwhile does nothing. */
export async function open(path, fields) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  try {
    location.hash = `game/${(await post(path, fields)).id}`;
  } finally {
    document.body.ariaBusy = null;
  }
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof TypeError) return; // a fault of ours, which the console should show
  event.preventDefault();
  notify(event.reason.message);
});
