export default function ({ data: chart, setTriggerValue }) {
  function clicked(event) {
    const holder = event.target.closest?.(`.st-key-${chart}`);
    const box = holder?.querySelector(".nsewdrag")?.getBoundingClientRect(); // the plot's area
    if (!box) return;
    const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (at.every((share) => share >= 0 && share < 1)) setTriggerValue("at", at);
  }
  // Plotly covers the page while a mouse button is down, so a mouse never gives a plain click.
  const pressed = (event) => event.pointerType === "mouse" && !event.button && clicked(event);
  const tapped = (event) => event.pointerType !== "mouse" && clicked(event);
  document.addEventListener("pointerdown", pressed, true);
  document.addEventListener("pointerup", tapped, true);
  return () => {
    document.removeEventListener("pointerdown", pressed, true);
    document.removeEventListener("pointerup", tapped, true);
  };
}
