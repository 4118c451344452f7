// A scene on the dashboard: it fills the screen, and has a caption and buttons below it.

import { change } from "./address.js";
import * as outbox from "./outbox.js";
import { draw, follow, paperOf } from "./scene.js";
import { chooseK, currentK } from "./slider.js";

const SCROLLING = ".scroll, .fit, .gallery";

/** @type {Send} */
const send = (name, value) => (name === "link" ? chooseK(value) || change(value) : outbox.send(name, value));

/** @param {Component<{scene: string, actions: string[]}>} component */
export default async function ({ data, parentElement }) {
  const state = (parentElement.knn ??= start(parentElement));
  state.actions = data.actions;
  if (state.packed === data.scene) return state.scene && showFooter(state);
  state.packed = data.scene;
  state.root.ariaBusy = true;

  const scene = await unpack(data.scene);
  const script = scene.script ? (await import(`./${scene.script}.js`)).default : null;
  if (state.packed !== data.scene) return; // a newer one has come meanwhile
  const { root, stage } = state;
  const restore = rememberPlace(stage);
  state.stop?.();
  state.scene = scene;
  showFooter(state);
  fillScreen(root);
  const drawn = draw(stage, scene, { k: currentK, send, script, plotly });
  state.stop = follow(stage, drawn);
  restore();
  await drawn.drawCharts();
  root.ariaBusy = state.packed !== data.scene;
}

export const plotly = async () => (await import("./plotly.js"), window.Plotly);

/** @type {(packed: string) => Promise<Scene>} */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function start(parent) {
  parent.insertAdjacentHTML(
    "beforeend",
    '<div class="scene"><div class="stage"></div><footer><p></p><nav aria-label="This view"></nav></footer></div>',
  );
  const root = parent.lastElementChild;
  const state = { root, stage: root.firstChild };
  const watch = new ResizeObserver(() => {
    if (root.isConnected) return requestAnimationFrame(() => fillScreen(root));
    watch.disconnect();
    state.stop?.();
    for (const plot of root.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(plot);
  });
  for (const watched of [root, root.closest(".stMainBlockContainer"), document.body]) watch.observe(watched);
  return state;
}

function fillScreen(root) {
  const top = root.getBoundingClientRect().top + (root.closest(".stMain")?.scrollTop ?? 0);
  root.style.setProperty("--top", `${Math.round(top)}px`);
}

// A new scene after a click must leave the keyboard's focus and the lists' scrolling where they were.
function rememberPlace(stage) {
  const tops = [...stage.querySelectorAll(SCROLLING)].map((box) => box.scrollTop);
  const buttons = () => [...stage.querySelectorAll("[data-set], [data-event]")];
  const focused = buttons().indexOf(document.activeElement);
  return () => {
    stage.querySelectorAll(SCROLLING).forEach((box, i) => tops[i] && (box.scrollTop = tops[i]));
    buttons()[focused]?.focus({ preventScroll: true });
  };
}

/** @param {any[]} entry its text, its title, and what a click does */
const button = ([textContent, title, onclick]) =>
  Object.assign(document.createElement("button"), { textContent, title, ariaLabel: title, onclick });

function showFooter({ root, scene, actions }) {
  root.querySelector("footer p").textContent = scene.caption;
  const nav = root.querySelector("footer nav");
  if (nav.knn === String(actions)) return;
  nav.knn = String(actions);
  const buttons = [
    ...actions.map((name) => [name, name, () => send("action", name)]),
    ["Present", "Presentation mode", () => document.dispatchEvent(new Event("present"))],
  ];
  nav.replaceChildren(...buttons.map(button), saveMenu(root));
}

// It is filled when it is opened. A download among the page's options is one of its entries.
function saveMenu(root) {
  const menu = Object.assign(document.createElement("details"), { innerHTML: "<summary>Save</summary><div></div>" });
  const list = menu.querySelector("div");
  const save = (how) => async () => (await import("./save.js"))[how](root);
  menu.querySelector("summary").onclick = () => {
    const tables = [...document.querySelectorAll(".st-key-options .stDownloadButton button")];
    const entries = [
      ["PNG", "Save as PNG", save("asPng")],
      ...(root.querySelector("[data-chart]") ? [["SVG", "Save as SVG", save("asSvg")]] : []),
      ["Web page", "Save as a web page", save("asPage")],
      ...tables.map((table) => [table.querySelector("p").textContent, table.querySelector("p").textContent, () => table.click()]),
    ];
    list.replaceChildren(...entries.map(button));
    list.style.setProperty("--paper", paperOf(root));
  };
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && menu.removeAttribute("open"));
  return menu;
}

document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector(".scene footer details[open]");
  if (menu && target !== menu.firstChild) menu.removeAttribute("open");
});
