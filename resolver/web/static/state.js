// All that the explorer remembers, apart from its address. No other module touches the storage.

function kept(storage, key, fallback) {
  return {
    get() {
      try {
        return JSON.parse(storage.getItem(key)) ?? fallback;
      } catch {
        return storage.getItem(key); // Earlier releases stored plain strings.
      }
    },
    set: (value) => storage.setItem(key, JSON.stringify(value)),
    forget: () => storage.removeItem(key),
  };
}

// Until the page is reloaded.
export const state = {
  info: null, // what the server offers
  pagingLink: null, // the one that was followed, and should keep the focus
};

// With the tab. Two annotators may share a browser, so a name must not reach another tab.
export const annotator = kept(sessionStorage, "annotator", "");
export const token = kept(sessionStorage, "token", "");
export const ownQuery = kept(sessionStorage, "own query", "");
export const scrollOf = (historyEntry) => kept(sessionStorage, `scroll ${historyEntry}`, null);

// With the browser.
export const lastRule = kept(localStorage, "rule", "");
export const draftOf = (rule) => kept(localStorage, `draft ${rule}`, null);

// Each unsaved decision has a key of its own, so that two tabs never overwrite each other's.
const UNSAVED = "unsaved ";
export const unsavedDecision = (key) => kept(localStorage, UNSAVED + key, null);

export function unsavedDecisions() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(UNSAVED))
    .map((key) => kept(localStorage, key, null).get())
    .filter((entry) => entry?.body)
    .sort((a, b) => a.order - b.order);
}

// `crypto.randomUUID` is missing where a page is served without TLS.
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
