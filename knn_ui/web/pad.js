// The Digit page's pad. It also shows a picture that came another way; see controls/picture_input.py.

import { asPng, drawOn, paint, SIDE } from "./canvas.js";
import { send, unheard } from "./outbox.js";

const SHARPER = 3; // the canvas has this many times as many pixels a side as the picture that is sent
const HTML = `<div class="pad"><div>
  <canvas width="${SHARPER * SIDE}" height="${SHARPER * SIDE}" role="img" aria-label="Drawing pad"></canvas>
  <img alt="The picture" draggable="false"><span>Draw here</span></div>
  <nav aria-label="The pad">${["Undo", "Clear", "Example"].map((name) => `<button class="plain" name="${name}">${name}</button>`).join("")}</nav></div>`;

/** @type {number[][][]} */
const strokes = [];
let isPenDown = false;

const sendDrawing = () => send("drawing", { png: strokes.length ? asPng(strokes) : "", strokes: JSON.stringify(strokes) });

// A server that has restarted no longer has the drawing.
document.addEventListener("session", (event) => {
  if (!strokes.length || !document.querySelector(".pad")) return;
  sendDrawing();
  event.preventDefault();
});

/** @param {Component<{strokes: string, heard: number, drawable: boolean, picture: string}>} component */
export default function ({ data, parentElement }) {
  if (!parentElement.querySelector(".pad")) parentElement.insertAdjacentHTML("beforeend", HTML);
  const pad = parentElement.querySelector(".pad");
  const [canvas, picture, hint] = [pad.querySelector("canvas"), pad.querySelector("img"), pad.querySelector("span")];
  const [undo, clear, example] = pad.querySelectorAll("button");
  // The server has the last word, once it has heard all that was drawn.
  if (!isPenDown && !unheard("drawing", data.heard).length) strokes.splice(0, Infinity, ...JSON.parse(data.strokes));

  function show() {
    const isDrawing = data.drawable && strokes.length > 0;
    paint(canvas, strokes).hidden = !data.drawable;
    if (data.picture) picture.src = data.picture;
    picture.hidden = isDrawing || !data.picture;
    hint.hidden = isDrawing || !data.drawable;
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
    show();
    sendDrawing();
  }

  drawOn(canvas, strokes, moved, keepStrokes);
  undo.onclick = () => keepStrokes(strokes.length - 1);
  clear.onclick = () => keepStrokes(0);
  example.onclick = () => send("example", true);
  show();
}
