// Take a view away: as a picture for a slide, or as one web page that needs no server.

import { plotly } from "./live.js";
import { draw, paperOf } from "./scene.js";
import { currentK } from "./slider.js";

const [WIDTH, HEIGHT] = [1920, 1080];
const LONGEST_SIDE = 8000; // Safari draws on no more than 16 million pixels
const FONT = "'Source Sans', sans-serif";
const OWN_IMPORT = /from "\.\/(\w+)\.js"/g;

const styleSheet = () => [...document.querySelectorAll("style")].find((s) => s.textContent.startsWith("/* knn */")).textContent;
const title = () => document.querySelector("h1").textContent;
const escaped = (text) => new Option(text).innerHTML;
const xml = (element) => new XMLSerializer().serializeToString(element);
/** @type {(root: HTMLElement) => Scene} */
const sceneOf = (root) => root.parentElement.knn.scene;
const caption = (scene) => (scene.follows_k ? `${scene.caption} · k = ${currentK()}` : scene.caption);

async function asDataUrl(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((done) => (reader.onload = () => done(reader.result)));
}

// A saved file carries the page's own font. In any other, words would take more room than they have.
async function fontFace() {
  const rules = [...document.styleSheets].filter((sheet) => sheet.href).flatMap((sheet) => [...sheet.cssRules]);
  const rule = rules.find(({ cssText }) => cssText.includes("SourceSansVF-Upright"));
  const [, path] = /url\("?(.*?)"?\)/.exec(rule.cssText);
  const font = await fetch(new URL(path, rule.parentStyleSheet.href));
  return rule.cssText.replace(path, await asDataUrl(await font.blob()));
}

// A picture cannot scroll, so the slide grows until every list is whole.
function unroll(slide) {
  const stage = slide.querySelector(".stage");
  stage.style.fontSize = getComputedStyle(stage).fontSize;
  const boxes = [...slide.querySelectorAll(".scroll")];
  for (const [side, Side] of [["width", "Width"], ["height", "Height"]])
    for (let turn = 0; turn < 20; turn++) {
      const hidden = Math.max(0, ...boxes.map((box) => box[`scroll${Side}`] - box[`client${Side}`]));
      if (hidden > 1) slide.style[side] = `${Math.min(LONGEST_SIDE, slide[`offset${Side}`] + hidden)}px`;
    }
}

function download(blob, ending) {
  const name = title().toLowerCase().replace(/\W+/g, " ").trim().replaceAll(" ", "-");
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Draws the scene again, out of sight and at a slide's size, whatever the window's size.
async function onSlide(root, use) {
  const scene = sceneOf(root);
  const [color, paper] = [getComputedStyle(root).color, paperOf(root)];
  const hiding = document.body.appendChild(document.createElement("div"));
  hiding.style.cssText = "position:fixed;left:-9999px;top:0";
  hiding.innerHTML = `<div class="scene slide" style="width:${WIDTH}px;height:${HEIGHT}px;color:${color};
    background:${paper};font-family:${FONT}"><div class="stage"></div><footer><p>${escaped(caption(scene))}</p></footer></div>`;
  try {
    const script = scene.script ? (await import(`./${scene.script}.js`)).default : null;
    const drawn = draw(hiding.querySelector(".stage"), scene, { k: currentK, script, plotly });
    for (const unseen of hiding.querySelectorAll(".beyond")) unseen.remove();
    unroll(hiding.firstChild);
    await drawn.drawCharts();
    return await use(hiding.firstChild, color, paper);
  } finally {
    for (const plot of hiding.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(plot);
    hiding.remove();
  }
}

// A chart with its marks, as one SVG element. `toImage` would lay it out anew, away from its marks.
function flattened(box) {
  const [holder, marks] = box.children;
  const source = window.Plotly.Snapshot.toSVG(holder);
  const chart = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const layer = marks.cloneNode(true);
  const { left: x, top: y, width, height } = marks.style;
  const place = { x, y, width, height, "font-size": getComputedStyle(box).fontSize };
  for (const name of ["style", "class"]) layer.removeAttribute(name);
  for (const [name, value] of Object.entries(place)) layer.setAttribute(name, value);
  chart.append(layer);
  return chart;
}

export const asPng = (root) =>
  onSlide(root, async (slide) => {
    const copy = slide.cloneNode(true);
    const [boxes, copies] = [slide, copy].map((tree) => tree.querySelectorAll("[data-chart]"));
    for (const [i, box] of boxes.entries()) copies[i].replaceChildren(flattened(box));
    const canvases = slide.querySelectorAll("canvas");
    copy.querySelectorAll("canvas").forEach((blank, i) => {
      blank.style.background = `url(${canvases[i].toDataURL()}) 0 0 / 100% 100%`;
    });
    copy.prepend(Object.assign(document.createElement("style"), { textContent: (await fontFace()) + styleSheet() }));
    const [width, height] = [slide.offsetWidth, slide.offsetHeight];
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
      <foreignObject width="100%" height="100%">${xml(copy)}</foreignObject></svg>`,
    )}`;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    download(await new Promise((done) => canvas.toBlob(done)), "png");
  });

// The charts alone, side by side above the caption.
export const asSvg = (root) =>
  onSlide(root, async (slide, color, paper) => {
    let [width, height, content] = [0, 0, ""];
    for (const box of slide.querySelectorAll("[data-chart]")) {
      // A key outside the chart does not come along, so Plotly's legend takes its place.
      if (slide.querySelector("p.key")) await window.Plotly.relayout(box.firstChild, { showlegend: true });
      content += `<g transform="translate(${width})">${xml(flattened(box))}</g>`;
      [width, height] = [width + box.clientWidth, Math.max(height, box.clientHeight)];
    }
    const words = caption(sceneOf(root));
    const size = Math.min(24, (1.8 * width) / words.length); // a letter is about half as wide as high
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height + 50}"
      viewBox="0 0 ${width} ${height + 50}" color="${color}" font-family="${FONT}">
      <style>${await fontFace()}</style><rect width="100%" height="100%" fill="${paper}"/>${content}
      <text x="10" y="${height + 34}" font-size="${size}" fill="${color}">${xml(new Text(words))}</text></svg>`;
    download(new Blob([svg], { type: "image/svg+xml" }), "svg");
  });

// Adds a module to an import map, as an address that holds it, and likewise those that it imports.
async function embed(name, imports) {
  if (name in imports) return;
  const source = await (await fetch(new URL(`${name}.js`, import.meta.url))).text();
  imports[name] = await asDataUrl(new Blob([source.replace(OWN_IMPORT, 'from "$1"')], { type: "text/javascript" }));
  for (const [, other] of source.matchAll(OWN_IMPORT)) await embed(other, imports);
}

export async function asPage(root) {
  const scene = sceneOf(root);
  /** @type {HTMLInputElement} */
  const input = scene.follows_k && document.querySelector(".k-slider input");
  const view = { scene, k: input && +input.value, largest: input && +input.max };
  const names = ["scene", "slider", scene.script, scene.charts.length && "plotly"].filter(Boolean);
  const imports = {};
  for (const name of names) await embed(name, imports);
  const json = (value) => JSON.stringify(value).replaceAll("<", "\\u003c");
  const page = `<!doctype html>
<html lang="en" class="saved"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title())}</title><style>${await fontFace()}${styleSheet()}</style>
<body><header><h1>${escaped(title())}</h1></header>
<main class="scene"><div class="stage"></div><footer><p>${escaped(scene.caption)}</p></footer></main>
<script type="importmap">${json({ imports })}</script>
<script type="module">
import { draw, follow } from "scene";
import { chooseK, currentK, slider } from "slider";
const { scene, k, largest } = ${json(view)};
if (k) slider(document.querySelector("header"), () => {}).move(k, largest);
const stage = document.querySelector(".stage");
const script = scene.script ? (await import(scene.script)).default : null;
const plotly = async () => (await import("plotly"), window.Plotly);
follow(stage, draw(stage, scene, { k: currentK, send: (_, value) => chooseK(value), script, plotly }));
</script></body></html>`;
  download(new Blob([page], { type: "text/html" }), "html");
}
