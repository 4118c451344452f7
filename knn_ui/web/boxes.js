// On the Digit page's picture, a tap chooses the nearest digit and a drag draws a box round one.
// A box is [left, top, right, bottom], as shares of the picture.

const SHORTEST_DRAG = 8; // pixels; a finger that taps moves less

/** @type {(over: HTMLElement, box: number[] | null) => void} */
export function showBox(over, box) {
  /** @type {HTMLElement} */
  const frame = over.querySelector(".box");
  frame.hidden = !box;
  if (!box) return;
  const [left, top, right, bottom] = box;
  frame.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
}

/** @type {(over: HTMLElement, send: Send) => void} */
export function dragBoxes(over, send) {
  /** @param {PointerEvent} end */
  function boxTo(end) {
    const { left, top, width, height } = over.getBoundingClientRect();
    const start = over.knn;
    const inOrder = (shares) => shares.map((share) => Math.min(Math.max(share, 0), 1)).sort((a, b) => a - b);
    const xs = inOrder([start, end].map(({ clientX }) => (clientX - left) / width));
    const ys = inOrder([start, end].map(({ clientY }) => (clientY - top) / height));
    const isDrag = Math.max((xs[1] - xs[0]) * width, (ys[1] - ys[0]) * height) > SHORTEST_DRAG;
    return isDrag && xs[1] > xs[0] && ys[1] > ys[0] ? [xs[0], ys[0], xs[1], ys[1]] : null;
  }

  /** @param {PointerEvent} tap */
  function nearestDigit({ clientX, clientY }) {
    const distances = [...over.querySelectorAll(".mark")].map((mark) => {
      const { left, top, width, height } = mark.getBoundingClientRect();
      return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
    });
    return distances.indexOf(Math.min(...distances));
  }

  // A reading is a button, for the keyboard and for a drawing, where a tap beside it would draw.
  over.onclick = ({ target }) => {
    const button = /** @type {HTMLElement} */ (target).closest("button");
    if (button) send("digit", +button.value);
  };
  over.onpointerdown = (event) => {
    if (!event.isPrimary || event.button || !over.classList.contains("boxing")) return;
    over.setPointerCapture(event.pointerId);
    over.classList.add("dragging");
    over.knn = event;
  };
  over.onpointermove = (event) => {
    const box = over.hasPointerCapture(event.pointerId) && boxTo(event);
    if (box) showBox(over, box);
  };
  over.onpointerup = (event) => {
    if (!over.hasPointerCapture(event.pointerId)) return;
    const box = boxTo(event);
    if (box || !over.querySelector(".box[hidden]")) send("box", box);
    else if (over.querySelector(".mark")) send("digit", nearestDigit(event));
    showBox(over, box);
  };
  over.onlostpointercapture = () => over.classList.remove("dragging");
}
