// Shows a scene (see views/scene.py) at any k. It measures nothing and counts no vote.
// The page, a saved page and an exported picture all use it, so it knows nothing of the server.
//
// A scene's own script, if it has one, is called as script(stage, scene.data, send), and may
// return a function that is called with each k.

import { showBallot } from "./ballot.js";

const hiddenTraces = new Map(); // per chart's name: the legend's choice outlasts a new scene

/**
 * @param {HTMLElement} stage
 * @param {Scene} scene
 * @param {{k: () => number, send?: Send, script: SceneScript, plotly: () => Promise<any>}} options
 * @returns {Drawn}
 */
export function draw(stage, scene, { k, send = () => {}, script, plotly }) {
  for (const plot of stage.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(plot);
  stage.innerHTML = scene.html; // views/template.py has escaped users' text
  const ranked = [...stage.querySelectorAll("[data-rank]")];
  const slots = [...stage.querySelectorAll("[data-live]")].map((element) => {
    const [attribute, changes] = scene.slots[+element.dataset.live];
    return { element, attribute, changes, value: null };
  });
  const ballots = [...stage.querySelectorAll("[data-ballot]")];
  const showInScript = script?.(stage, scene.data, send);

  function show(k) {
    for (const element of ranked) element.classList.toggle("beyond", +element.dataset.rank > k);
    for (const slot of slots) {
      const value = slot.changes.findLast(([from]) => from <= k)[1];
      if (value === slot.value) continue;
      slot.value = value;
      if (slot.attribute) slot.element.setAttribute(slot.attribute, value);
      else slot.element.innerHTML = value;
    }
    for (const box of ballots) showBallot(box, scene.ballots[+box.dataset.ballot], k);
    showInScript?.(k);
    stage.dataset.k = k;
  }

  const charts = [...stage.querySelectorAll("[data-chart]")];

  // Only the charts wait for Plotly, which is most of a first visit's download.
  async function drawCharts() {
    if (!charts.length) return;
    const Plotly = window.Plotly ?? (await plotly());
    await Promise.all(charts.map((box) => plot(Plotly, box, scene.charts[+box.dataset.chart], send)));
  }

  function press(target) {
    const { set, event } = target.closest("[data-set], [data-event]")?.dataset ?? {};
    if (set) send("link", set);
    if (event) send("event", event);
  }

  stage.onclick = ({ target }) => press(target);
  stage.onkeydown = (event) => {
    if (event.target instanceof SVGElement && ["Enter", " "].includes(event.key)) press(event.target);
  };
  show(k());
  return { show, drawCharts };
}

async function plot(Plotly, box, figure, send) {
  const [holder, marks] = box.children;
  const { color, fontSize, fontFamily } = getComputedStyle(box);
  const paper = paperOf(box);
  const [width, height] = [box.clientWidth, box.clientHeight];
  const look = [width, height, color, fontSize].join();
  if (box.look === look || !width || !height) return;
  const isNew = !box.look;
  box.look = look;
  box.style.setProperty("--paper", paper);

  const themed = (key, value) => {
    if (key === "size" && value.endsWith?.("em")) return parseFloat(value) * parseFloat(fontSize);
    if (key === "width" || key === "standoff") return value * Math.max(1, parseFloat(fontSize) / 16); // they grow with the type
    if (!key.endsWith("color")) return value;
    return value === "currentColor" ? color : value;
  };
  const { data, layout } = JSON.parse(JSON.stringify(figure), themed);
  const hidden = hiddenTraces.get(box.dataset.name) ?? [];
  for (const trace of data) if (hidden.includes(trace.legendgroup)) trace.visible = "legendonly";
  const font = { color, size: parseFloat(fontSize), family: fontFamily };
  const hoverlabel = { bgcolor: paper, font };
  await Plotly.react(holder, data, { ...layout, width, height, font, hoverlabel }, { displayModeBar: false });

  function placeMarks() {
    const area = holder.querySelector(".nsewdrag");
    if (!area) return;
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => area.getAttribute(name));
    marks.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;display:block`;
    const off = holder.data.filter((trace) => trace.visible === "legendonly").map((trace) => trace.legendgroup);
    hiddenTraces.set(box.dataset.name, off);
    for (const mark of marks.querySelectorAll("[data-trace]"))
      mark.setAttribute("display", off.includes(mark.dataset.trace) ? "none" : "inline");
  }
  placeMarks();
  if (!isNew) return;
  holder.on("plotly_afterplot", placeMarks);
  holder.on("plotly_click", ({ points: [point] }) => point?.customdata && send("link", point.customdata));
}

/** @param {Element} element */
export function paperOf(element) {
  for (; element; element = element.parentElement) {
    const colour = getComputedStyle(element).backgroundColor;
    if (colour !== "rgba(0, 0, 0, 0)") return colour;
  }
  return "#fff";
}

// Keeps a drawn scene in step with the slider, the window's size and the theme.
/**
 * @param {HTMLElement} stage
 * @param {Drawn} drawn
 */
export function follow(stage, { show, drawCharts }) {
  const moved = ({ detail: k }) => show(k);
  document.addEventListener("k", moved);
  const sizes = new ResizeObserver(drawCharts);
  for (const box of stage.querySelectorAll("[data-chart]")) sizes.observe(box);
  stage.ontransitionend = ({ target }) => target === stage && drawCharts(); // of its colour
  return () => {
    document.removeEventListener("k", moved);
    sizes.disconnect();
  };
}
