// What all pages share: calls to the server, messages, and results that are never out of date.
"use strict";

const BUSY_TRIES = 10;
const byId = (id) => document.getElementById(id);
const form = (page) => byId(`page-${page}`).querySelector("form");
const result = (page) => byId(`page-${page}`).querySelector(".result");
const address = (page, values) => `#${page}?${new URLSearchParams(values)}`;
const note = (...content) => element("p", { class: "note" }, ...content);
const link = (page, values, text) => element("a", { href: address(page, values) }, text);
const options = (select, labels) => select.replaceChildren(...labels.map((label) => element("option", {}, label)));
const pages = {}; // by name, what fills a page from the values in its address
const actions = {}; // by name, what a page's form does
let info = null;

async function call(path, body, tries = BUSY_TRIES) {
  const headers = { "Content-Type": "application/json" };
  // A header cannot hold every character, and such a token is wrong in any case.
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token.replace(/[^ -~]/g, "?")}`;
  const response = await fetch(`api/${path}`, { headers, method: body ? "POST" : "GET", body: body && JSON.stringify(body) })
    .catch(() => { throw new Error("The server does not answer. Check that it is running, and try again."); });
  const answer = await response.json().catch(() => ({ detail: "The server failed. Try again, or look at its log." }));
  byId("login").hidden = response.status !== 401;
  if (response.headers.has("Retry-After") && tries) {
    byId("busy").textContent = "Waiting for the store, which is in use…";
    await new Promise((resume) => setTimeout(resume, 500));
    return call(path, body, tries - 1);
  }
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

function complain(message) {
  byId("error").textContent = message ?? "";
  byId("error").hidden = !message;
}

const latest = {}; // by page, the one piece of work whose answer may still be shown
let working = 0;

// Takes a page's result away, and drops any answer that is on its way there.
function outdate(page) {
  result(page).replaceChildren();
  return (latest[page] = {});
}

// `work` returns the nodes to show. Its second argument takes what to do once they are shown.
async function fill(page, work) {
  const [own, afterwards] = [outdate(page), []];
  complain(null);
  working++;
  byId("busy").textContent = "Working…";
  try {
    const nodes = await work((step) => afterwards.push(step));
    if (latest[page] === own) {
      result(page).replaceChildren(...nodes);
      for (const step of afterwards) step();
    }
  } catch (error) {
    if (latest[page] === own && !byId(`page-${page}`).hidden) complain(error.message);
  }
  if (--working === 0) byId("busy").textContent = "";
}

function table(columns, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));
  return element("div", { class: "scroll", tabindex: 0 }, element("table", {},
    element("thead", {}, row("th", columns)), element("tbody", {}, ...rows.map((cells) => row("td", cells)))));
}

// Puts line numbers beside a text area, as errors cite lines.
function numbered(area) {
  const gutter = element("pre", { class: "gutter", "aria-hidden": "true" });
  const update = () => {
    gutter.textContent = area.value.split("\n").map((_, at) => at + 1).join("\n");
    gutter.scrollTop = area.scrollTop;
  };
  const box = element("div", { class: "editor" });
  area.replaceWith(box);
  box.append(gutter, area);
  for (const event of ["input", "scroll"]) area.addEventListener(event, update);
  update();
  return (text) => {
    area.value = text;
    update();
  };
}
