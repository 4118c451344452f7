export default function ({ data: html, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("div");
  root.innerHTML = html; // built by markup.py, which escapes users' text
  root.onclick = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked) setTriggerValue("pick", picked.dataset.pick);
  };
}
