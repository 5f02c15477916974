// Decisions on their way to the store. They outlive a reload, and are sent in the order made.
//
// An entry has the `body` to send, a `label` for people, the `item` that it is about, and a
// `refusal` if the server will not take it. The server stores a body's `key` only once, so it is
// safe to send one again when its answer was lost.

import { post } from "../server.js";
import { annotator, newKey, unsavedDecision, unsavedDecisions } from "../state.js";

// It tells of each `change`, of each decision that is `stored`, and of each that is `refused`.
export const outbox = Object.assign(new EventTarget(), { trouble: null });
let isSending = false;
let lastKey = null; // of the decision that this tab made last

const tell = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));
export const unsaved = () =>
  unsavedDecisions().filter((entry) => entry.body.by === annotator.get());
export const waiting = () => unsaved().filter((entry) => !entry.refusal);
export const refusedLast = () =>
  unsaved().find((entry) => entry.refusal && entry.body.key === lastKey);

export function enqueue(body, about) {
  const order = Math.max(Date.now(), (unsaved().at(-1)?.order ?? 0) + 1);
  const key = newKey();
  lastKey = key;
  unsavedDecision(key).set({ body: { ...body, key }, ...about, order });
  send();
}

export function discard(entry) {
  unsavedDecision(entry.body.key).forget();
  tell("change");
}

export function retry(entry) {
  unsavedDecision(entry.body.key).set({ ...entry, refusal: null });
  send();
}

// Any other failure may pass, and the order must hold, so all that follows waits for it.
const isRefusal = (error) => [400, 404, 409, 413, 422].includes(error.status);

function refuse(entry, error) {
  const undoing = unsaved().find((other) => other.body.undoes === entry.body.key);
  if (undoing) {
    for (const each of [entry, undoing]) unsavedDecision(each.body.key).forget();
  } else {
    unsavedDecision(entry.body.key).set({
      ...entry,
      refusal: error.message,
      isOutdated: error.status === 409,
    });
    tell("refused", entry);
  }
}

export async function send() {
  tell("change");
  if (isSending) return;
  isSending = true;
  for (let [entry] = waiting(); entry; [entry] = waiting()) {
    try {
      const list = await post("review", entry.body);
      unsavedDecision(entry.body.key).forget();
      tell("stored", { entry, list });
    } catch (error) {
      if (!isRefusal(error)) {
        outbox.trouble = error.message;
        break;
      }
      refuse(entry, error);
    }
    outbox.trouble = null;
    tell("change");
  }
  isSending = false;
  tell("change");
}
