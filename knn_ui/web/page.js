// What every page needs from the browser: one history entry per page, presentation mode, and the
// way back after a reload or a dropped connection.

const TOKEN = "knn visitor";
const page = { send: null, isNew: true };

// A cross-site frame may have no storage. Then the token lasts until the next reload.
const storage = (() => {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
})();

// Streamlit adds a history entry whenever the server changes a setting. Only a new page is worth one.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, address) =>
  new URL(address, location.href).pathname === location.pathname
    ? history.replaceState(state, title, address)
    : pushState(state, title, address);

function comeBack() {
  const token = storage[TOKEN] ?? "";
  delete storage[TOKEN];
  page.send("back", { link: location.search, token });
}

// After a restart or a long disconnection, the server has forgotten us. The address has not.
const app = document.querySelector("[data-test-connection-state]");
const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
new MutationObserver(() => isConnected() && comeBack()).observe(app, { attributeFilter: ["data-test-connection-state"] });

const isPresenting = () => document.documentElement.classList.contains("presenting");
const present = (on) => page.send("follow", `present=${on || ""}`);
document.addEventListener("present", () => present(!isPresenting()));
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && isPresenting() && !document.querySelector("[role=dialog]")) present(false);
});

/** @param {Component<{link: string, present: boolean, token: string, holds: boolean}>} component */
export default function ({ data, setTriggerValue }) {
  page.send = setTriggerValue;
  document.documentElement.classList.toggle("presenting", data.present);
  if (page.isNew) {
    page.isNew = false;
    const address = new URL(location.href);
    for (const [name, value] of new URLSearchParams(data.link)) address.searchParams.set(name, value);
    history.replaceState({}, "", address);
    if (storage[TOKEN]) return comeBack();
  }
  if (data.holds) storage[TOKEN] = data.token;
  else if (storage[TOKEN] === data.token) delete storage[TOKEN];
}
