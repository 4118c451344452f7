// Drawing on a canvas with a mouse, a pen or a finger. Strokes are lists of points in a square of SIDE.

export const SIDE = 280;
const PEN = 10;

/** @type {(canvas: HTMLCanvasElement, strokes: number[][][]) => HTMLCanvasElement} */
export function paint(canvas, strokes) {
  const pen = canvas.getContext("2d");
  pen.setTransform(canvas.width / SIDE, 0, 0, canvas.width / SIDE, 0, 0);
  Object.assign(pen, { fillStyle: "#fff", lineWidth: PEN, lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, SIDE, SIDE);
  for (const stroke of strokes) {
    pen.beginPath();
    pen.moveTo(stroke[0][0] + 0.1, stroke[0][1]); // or a tap would leave no dot
    for (const [x, y] of stroke) pen.lineTo(x, y);
    pen.stroke();
  }
  return canvas;
}

// As a PNG file in a data address.
export const asPng = (strokes) =>
  paint(Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }), strokes).toDataURL("image/png");

// Adds what is drawn to `strokes`. `moved` is called for each point, and `lifted` after each stroke.
/** @type {(canvas: HTMLCanvasElement, strokes: number[][][], moved: () => void, lifted: () => void) => void} */
export function drawOn(canvas, strokes, moved, lifted) {
  /** @param {PointerEvent} event */
  function extend(event) {
    const box = canvas.getBoundingClientRect();
    // Ink that left the pad would look like a tight crop, so the pen stops just inside it.
    const inside = (share) => +Math.min(Math.max(SIDE * share, PEN), SIDE - PEN).toFixed(1);
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    strokes.at(-1)?.push([inside(x), inside(y)]);
    moved();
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
  canvas.onlostpointercapture = (event) => event.isPrimary && lifted();
}
