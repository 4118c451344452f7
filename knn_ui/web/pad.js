// The drawing pad. It also shows a picture that came another way; see controls/picture_input.py.

const SIDE = 280; // of the picture that is sent
const PEN = 10;
const SHARPER = 3; // the one on screen has this many times as many pixels a side
const HTML = `<div class="pad"><div>
  <canvas width="${SHARPER * SIDE}" height="${SHARPER * SIDE}" role="img" aria-label="Drawing pad"></canvas>
  <img alt="The picture" draggable="false"><span>Draw here</span></div>
  <nav aria-label="The pad">${["Undo", "Clear", "Example"].map((name) => `<button class="plain" name="${name}">${name}</button>`).join("")}</nav></div>`;

// The strokes outlive a change of page, as the picture made from them does.
const memory = { turn: 0, strokes: [] };

/** @param {HTMLCanvasElement} canvas */
function paint(canvas) {
  const pen = canvas.getContext("2d");
  pen.setTransform(canvas.width / SIDE, 0, 0, canvas.width / SIDE, 0, 0);
  Object.assign(pen, { fillStyle: "#fff", lineWidth: PEN, lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, SIDE, SIDE);
  for (const stroke of memory.strokes) {
    pen.beginPath();
    pen.moveTo(stroke[0][0] + 0.1, stroke[0][1]); // or a tap would leave no dot
    for (const [x, y] of stroke) pen.lineTo(x, y);
    pen.stroke();
  }
  return canvas;
}

/** @param {Component<{turn: number, drawable: boolean, drawn: boolean, picture: string}>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.querySelector(".pad")) parentElement.insertAdjacentHTML("beforeend", HTML);
  const pad = parentElement.querySelector(".pad");
  const [canvas, picture, hint] = [pad.querySelector("canvas"), pad.querySelector("img"), pad.querySelector("span")];
  const [undo, clear, example] = pad.querySelectorAll("button");
  const { strokes } = memory;
  if (data.turn !== memory.turn && data.turn) strokes.length = 0;
  memory.turn = data.turn;

  function show() {
    const isDrawing = data.drawable && strokes.length > 0;
    paint(canvas).hidden = !data.drawable;
    if (data.picture) picture.src = data.picture;
    picture.hidden = isDrawing || !data.picture;
    hint.hidden = isDrawing || !data.drawable;
    undo.disabled = !isDrawing;
    undo.hidden = clear.hidden = !data.drawable;
  }

  function send() {
    const small = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
    show();
    setTriggerValue("png", strokes.length ? paint(small).toDataURL("image/png") : "empty");
  }

  function extend(event) {
    const box = canvas.getBoundingClientRect();
    // Ink that left the pad would look like a tight crop, so the pen stops just inside it.
    const inside = (share) => Math.min(Math.max(SIDE * share, PEN), SIDE - PEN);
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    strokes.at(-1)?.push([inside(x), inside(y)]);
    show();
  }

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    strokes.push([]);
    extend(event);
  };
  canvas.onpointermove = (event) => {
    if (event.isPrimary && canvas.hasPointerCapture(event.pointerId)) extend(event);
  };
  canvas.onlostpointercapture = (event) => event.isPrimary && send();
  undo.onclick = () => {
    strokes.pop();
    send();
  };
  clear.onclick = () => {
    strokes.length = 0;
    send();
  };
  example.onclick = () => setTriggerValue("example", true);
  // A server that has restarted no longer has the drawing.
  if (data.drawable && strokes.length && !data.drawn) send();
  else show();
}
