// Joins a source of states to the parts of the page.

import { find, setText } from "simrepl/dom.js";
import { connect } from "simrepl/live.js";
import { replay } from "simrepl/recording.js";
import { Transport } from "simrepl/transport.js";
import { WorldView } from "simrepl/world.js";

const main = find("#worlds", HTMLElement);
const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Theme} */
let theme = "light";
/** @type {WorldView[]} */
let views = [];
/** @type {State | undefined} */
let latest;
/** @type {Promise<void> | undefined} */
let painting;

/** Resolves when no earlier state is waiting for the screen. */
async function show(state = latest) {
  latest = state;
  if (painting) return painting;
  painting = new Promise((resolve) => {
    requestAnimationFrame(() => {
      painting = undefined;
      resolve();
      if (latest) render(latest);
    });
  });
}

/** @param {State} state */
function render(state) {
  const error = find("#error", HTMLElement);
  setText(error, state.error);
  error.hidden = !state.error;
  if (views.length !== state.worlds.length) {
    views = state.worlds.map((_, i) => new WorldView(i, source, inspect));
    main.replaceChildren(...views.map((view) => view.root));
    main.classList.toggle("several", views.length > 1);
  }
  transport.show(state);
  state.worlds.forEach((world, i) => views[i].show(world, theme, state.playing));
}

function inspect() {
  source.inspect(views.map((view) => view.selected));
  show();
}

/** @param {boolean} dark */
function setDark(dark) {
  theme = dark ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  show();
}

/** @param {boolean} connected */
function report(connected) {
  const status = find("#connection", HTMLElement);
  setText(status, connected ? "live" : "simrepl is not answering; trying again…");
  status.classList.toggle("lost", !connected);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const forBrowser = event.ctrlKey || event.metaKey || (event.altKey && key.startsWith("Arrow"));
  if (forBrowser || !(target instanceof Element)) return;
  if (target.matches("select, .rules input") || (key === " " && target.matches("button"))) return;
  if (key === "t" || key === "T") {
    setDark(theme === "light");
  } else if (key === "b" || key === "B") {
    for (const view of views) view.selectNext();
    inspect();
  } else if (key === "Escape") {
    for (const view of views) view.selected = 0;
    inspect();
  } else if (transport.press(key)) {
    event.preventDefault();
  }
}

setDark(systemDark.matches);
const packed = document.querySelector("#recording")?.textContent;
const source = packed ? await replay(packed, show) : connect(show, report);
const transport = new Transport(source);
systemDark.onchange = () => setDark(systemDark.matches);
find("#theme", HTMLElement).onclick = () => setDark(theme === "light");
new ResizeObserver(() => show()).observe(main);
addEventListener("keydown", onKey);
// A clicked button gives up the focus, or Space would press it again instead of playing.
addEventListener("click", ({ detail }) => {
  if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
});
