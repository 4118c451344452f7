// The Digit page's pad. It also shows a picture that came another way; see controls/picture_input.py.

import { dragBoxes, showBox } from "./boxes.js";
import { asPng, drawOn, paint, SIDE } from "./canvas.js";
import { send, unheard } from "./outbox.js";

const SHARPER = 3; // the canvas has this many times as many pixels a side as the picture that is sent
const HTML = `<div class="pad"><div>
  <canvas width="${SHARPER * SIDE}" height="${SHARPER * SIDE}" role="img" aria-label="Drawing pad"></canvas>
  <img alt="The picture" draggable="false"><span></span>
  <div class="over"><div class="box" hidden></div><div class="found"></div></div></div>
  <nav aria-label="The pad">${["Undo", "Clear", "Example"].map((name) => `<button class="plain">${name}</button>`).join("")}
  <button class="plain on-phone">Upload</button><button class="plain on-phone">Camera</button></nav></div>`;

/** @type {number[][][]} */
const strokes = [];
let isPenDown = false;
let showMarks = () => {};
document.addEventListener("marked", () => showMarks());

const sendDrawing = () => send("drawing", { png: strokes.length ? asPng(strokes) : "", strokes: JSON.stringify(strokes) });

// A server that has restarted no longer has the drawing.
document.addEventListener("session", (event) => {
  if (!strokes.length || !document.querySelector(".pad")) return;
  sendDrawing();
  event.preventDefault();
});

// Through the upload box further down. A phone's own camera needs no HTTPS, unlike the page's.
function chooseFile(withCamera) {
  /** @type {HTMLInputElement} */
  const input = document.querySelector(".st-key-pad_tools input[type=file]");
  input.accept = withCamera ? "image/*" : "";
  input.toggleAttribute("capture", withCamera);
  input.click();
}

/**
 * @typedef {{strokes: string, picture: string, name: string, box: number[] | null}} Shown
 * @param {Component<Shown & {heard: number, drawable: boolean, isUpload: boolean}>} component
 */
export default function ({ data, parentElement }) {
  if (!parentElement.querySelector(".pad")) parentElement.insertAdjacentHTML("beforeend", HTML);
  const pad = parentElement.querySelector(".pad");
  const [canvas, picture, hint] = [pad.querySelector("canvas"), pad.querySelector("img"), pad.querySelector("span")];
  const [over, marks] = [".over", ".found"].map((name) => /** @type {HTMLElement} */ (pad.querySelector(name)));
  const [undo, clear, example, upload, camera] = pad.querySelector("nav").querySelectorAll("button");
  // The server has the last word, once it has heard all that was drawn.
  if (!isPenDown && !unheard("drawing", data.heard).length) strokes.splice(0, Infinity, ...JSON.parse(data.strokes));

  if (!unheard("box", data.heard).length && !over.classList.contains("dragging")) showBox(over, data.box);

  // The scene holds the marks, since they follow k. They belong here only while it is of this picture.
  showMarks = () => {
    /** @type {HTMLElement} */
    const taken = document.querySelector(".stage .taken");
    const isAhead = isPenDown || unheard("drawing", data.heard).length > 0;
    const html = !isAhead && taken?.dataset.of === data.name ? taken.innerHTML : "";
    if (marks.knn === html) return;
    const focused = marks.querySelector(":focus")?.getAttribute("value");
    marks.innerHTML = marks.knn = html;
    if (focused) /** @type {HTMLElement} */ (marks.querySelector(`[value="${focused}"]`))?.focus();
  };

  function fitOverPicture() {
    const shape = picture.hidden ? 1 : picture.naturalWidth / picture.naturalHeight || 1;
    Object.assign(over.style, { width: `${100 * Math.min(1, shape)}%`, height: `${100 / Math.max(1, shape)}%` });
  }

  function show() {
    const isDrawing = data.drawable && strokes.length > 0;
    const isBoxing = data.isUpload && !isDrawing && !unheard("drawing", data.heard).length;
    paint(canvas, strokes).hidden = !data.drawable || isBoxing;
    if (data.picture) picture.src = data.picture;
    picture.hidden = isDrawing || !data.picture || unheard("drawing", data.heard).length > 0;
    hint.hidden = isDrawing || !data.drawable || Boolean(data.box);
    hint.textContent = isBoxing ? "Wrong ink? Drag a box" : "Draw here";
    over.classList.toggle("boxing", isBoxing);
    over.classList.toggle("drawn", isDrawing);
    fitOverPicture();
    showMarks();
    undo.disabled = !isDrawing;
    undo.hidden = clear.hidden = !data.drawable;
  }

  function moved() {
    isPenDown = true;
    show();
  }

  function keepStrokes(count = strokes.length) {
    isPenDown = false;
    strokes.length = count;
    sendDrawing();
    show();
  }

  drawOn(canvas, strokes, moved, keepStrokes);
  dragBoxes(over, send);
  picture.onload = fitOverPicture;
  upload.onclick = () => chooseFile(false);
  camera.onclick = () => chooseFile(true);
  undo.onclick = () => keepStrokes(strokes.length - 1);
  clear.onclick = () => keepStrokes(0);
  example.onclick = () => send("example", true);
  show();
}
