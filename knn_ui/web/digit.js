// The Digit page's scene. A click on a neighbour shows how its pixels differ from the query's.
// It asks the server nothing, so the list stays where it is and keeps the focus.

const MORE = [255, 150, 40];
const LESS = [80, 165, 255];

let areStepsOpen = false; // from one scene to the next

/** @param {HTMLElement} stage */
export default function (stage) {
  /** @type {HTMLImageElement} */
  const query = stage.querySelector("[data-query] img");
  if (!query) return;
  const cards = [...stage.querySelectorAll("button[data-rank]")];
  const canvas = stage.querySelector(".compared").querySelector("canvas");
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  const steps = stage.querySelector("details");
  steps.open = areStepsOpen;
  let chosen;
  steps.ontoggle = () => {
    areStepsOpen = steps.open;
    compare(chosen);
  };

  function pixels(image) {
    pen.drawImage(image, 0, 0, canvas.width, canvas.height);
    return pen.getImageData(0, 0, canvas.width, canvas.height);
  }

  async function compare(card) {
    chosen = card;
    for (const other of cards) other.ariaPressed = String(other === card);
    stage.querySelector(".compared b").textContent = card.dataset.rank;
    if (!steps.open) return;
    const neighbour = card.querySelector("img");
    await Promise.allSettled([query.decode(), neighbour.decode()]);
    if (chosen !== card || !query.naturalWidth) return;
    Object.assign(canvas, { width: query.naturalWidth, height: query.naturalHeight });
    const [ours, theirs] = [pixels(query), pixels(neighbour)];
    const grey = ({ data }, at) => (data[at] + data[at + 1] + data[at + 2]) / 765;
    for (let at = 0; at < ours.data.length; at += 4) {
      const [a, b] = [grey(ours, at), grey(theirs, at)];
      const shared = 130 * Math.min(a, b);
      ours.data.set((a > b ? MORE : LESS).map((part) => shared + part * Math.abs(a - b)), at);
    }
    pen.putImageData(ours, 0, 0);
  }

  for (const card of cards) {
    card.onclick = () => {
      steps.open = true;
      compare(card);
    };
  }
  compare(cards[0]);
  return (k) => {
    if (chosen.dataset.rank > k) compare(cards[0]);
    document.dispatchEvent(new Event("marked")); // the pad copies the readings at this k
  };
}
