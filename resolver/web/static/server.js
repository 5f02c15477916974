// Calls to the server. An error has the answer's `status`, if there was an answer.

import { byId } from "./dom.js";
import { busy } from "./messages.js";
import { token } from "./state.js";

const BUSY_TRIES = 10;

export const get = (path, values = {}) => call(`${path}?${new URLSearchParams(values)}`);
export const post = (path, body) => call(path, JSON.stringify(body));

async function call(path, body, tries = BUSY_TRIES) {
  const headers = { "Content-Type": "application/json" };
  // A header cannot hold every character, and such a token is wrong in any case.
  if (token.get()) headers.Authorization = `Bearer ${String(token.get()).replace(/[^ -~]/g, "?")}`;
  const response = await fetch(`api/${path}`, {
    headers,
    method: body ? "POST" : "GET",
    body,
  }).catch(() => {
    throw new Error("The server does not answer. Check that it is running, and try again.");
  });
  const answer = await response.json().catch(() => null);
  byId("login").hidden = response.status !== 401;
  if (response.headers.has("Retry-After") && tries) {
    const finished = busy("Waiting for the store, which is in use…");
    await new Promise((resume) => setTimeout(resume, 500));
    return call(path, body, tries - 1).finally(finished);
  }
  if (response.ok && answer) return answer;
  const message = answer?.detail ?? "The server failed. Try again, or look at its log.";
  throw Object.assign(new Error(message), { status: response.status });
}
