// The slider for k. It tells the scenes of every step, by a "k" event on the document, and the
// server only when it is let go. A saved page uses it too, so it imports nothing.
//
// It is a real range input whose value is k, for keyboards and screen readers. But a pointer moves
// it on a logarithmic scale, which gives small k most of its length.

const OFFSET = 2; // added to k on that scale, or the step from 1 to 2 would take a sixth of it
const SWEEP_MS = 9000;
const SLOWEST_STEP_MS = 600;
const PLAY = "M7 4v16l13-8z";
const PAUSE = "M6 4h4v16H6zM14 4h4v16h-4z";

/**
 * @param {HTMLElement} parent
 * @param {(k: number) => void} released
 * @param {{name?: string, words?: (k: number) => string, offset?: number}} [options] for another quantity than k
 */
export function slider(parent, released, { name = "k", words = (k) => `k = ${k}`, offset = OFFSET } = {}) {
  parent.insertAdjacentHTML(
    "beforeend",
    `<div class="k-slider"><button aria-label="Sweep ${name}" aria-pressed="false">` +
      `<svg viewBox="0 0 24 24"><path d="${PLAY}"/></svg></button><b aria-hidden="true"></b>` +
      `<div><input type="range" name="${name}" aria-label="${name}" min="1"><span></span></div></div>`,
  );
  const box = parent.querySelector(".k-slider");
  const [play, readout, input] = [box.querySelector("button"), box.querySelector("b"), box.querySelector("input")];
  const length = (k) => Math.log((k + offset) / (1 + offset));
  const share = (k) => length(k) / length(+input.max) || 0;
  let held = false;
  let sweeping = null;

  function move(k, largest = +input.max) {
    input.max = String(largest);
    input.value = k;
    k = +input.value;
    readout.textContent = input.ariaValueText = words(k);
    box.style.setProperty("--at", String(share(k)));
    document.dispatchEvent(new CustomEvent("k", { detail: k }));
  }

  function release() {
    clearTimeout(sweeping);
    held = false;
    showSweep(null);
    released(+input.value);
  }

  function showSweep(timer) {
    sweeping = timer;
    play.ariaPressed = String(Boolean(timer));
    play.querySelector("path").setAttribute("d", timer ? PAUSE : PLAY);
  }

  function sweep(k) {
    move(k);
    if (k >= +input.max || !box.isConnected) return release();
    const wait = Math.min(SLOWEST_STEP_MS, SWEEP_MS * (share(k + 1) - share(k)));
    showSweep(setTimeout(sweep, wait, k + 1));
  }

  function drag({ clientX }) {
    const { left, width } = input.parentElement.getBoundingClientRect();
    const k = (1 + offset) * Math.exp(((clientX - left) / width) * length(+input.max)) - offset;
    const next = Math.min(+input.max, Math.max(1, Math.round(k)));
    if (next !== +input.value) move(next);
  }

  input.onpointerdown = (event) => {
    if (event.button) return;
    if (sweeping) release();
    held = true;
    input.focus({ preventScroll: true });
    input.setPointerCapture(event.pointerId);
    drag(event);
  };
  input.onpointermove = (event) => input.hasPointerCapture(event.pointerId) && drag(event);
  for (const own of ["mousedown", "touchstart"]) // the input's own dragging is linear
    input.addEventListener(own, (event) => event.preventDefault(), { passive: false });
  input.onkeydown = ({ key }) => {
    if (/^(Arrow|Page|Home|End)/.test(key)) held = true;
  };
  input.oninput = () => {
    move(+input.value);
    if (!held) release(); // a screen reader has set it
  };
  input.onlostpointercapture = input.onkeyup = input.onblur = () => held && release();
  play.onclick = () => (sweeping ? release() : sweep(1));
  box.addEventListener("choose", ({ detail: k }) => {
    move(k);
    release();
  });
  return { move, isBusy: () => held || Boolean(sweeping) };
}

export const currentK = () => +(document.querySelector(".k-slider")?.querySelector("input").value ?? Infinity);

// For a click that sets k: it goes through the slider, like any other change of k.
/** @param {string} settings */
export function chooseK(settings) {
  const k = /^k=(\d+)$/.exec(settings)?.[1];
  if (k) document.querySelector(".k-slider")?.dispatchEvent(new CustomEvent("choose", { detail: +k }));
  return Boolean(k);
}
