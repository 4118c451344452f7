// The room's wall is drawn anew several times a second. This keeps it steady under the mouse.

let images = new Map(); // by the drawing's number; one that is used again cannot flicker
let hovered = "";

/** @type {SceneScript} */
export default function (stage, _, send) {
  if (!stage.closest(".stMain")) return; // a saved wall stands still, and removes nothing
  const cells = new Map([...stage.querySelectorAll("[data-number]")].map((cell) => [cell.dataset.number, cell]));
  const isFirst = !images.size && cells.size > 10;
  for (const [number, cell] of cells) {
    const [earlier, image] = [images.get(number), cell.querySelector("img")];
    if (earlier?.src === image.src) image.replaceWith(earlier);
    else if (!isFirst) image.animate({ scale: [0.2, 1.3, 1] }, 350);
  }
  images = new Map([...cells].map(([number, cell]) => [number, cell.querySelector("img")]));

  const cross = Object.assign(document.createElement("button"), { className: "cross", textContent: "✕" });
  cross.title = cross.ariaLabel = "Remove it; with Shift, all from its phone";
  cells.get(hovered)?.append(cross);
  stage.onpointermove = ({ target }) => {
    const cell = /** @type {HTMLElement} */ (/** @type {Element} */ (target).closest("[data-number]"));
    hovered = cell?.dataset.number;
    if (cell !== cross.parentElement) cell ? cell.append(cross) : cross.remove();
  };

  // A click is lost if the wall is drawn between the press and the release, so the press counts.
  stage.onpointerdown = (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (event.button || event.pointerType === "touch" || !button) return;
    if (button !== cross) return button.click();
    const { number, phone } = cross.parentElement.dataset;
    cross.parentElement.style.visibility = "hidden"; // at once, and for good when the server agrees
    send("event", event.shiftKey ? `bar ${phone}` : `remove ${number}`);
  };
}
