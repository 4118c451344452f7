// What every page needs from the browser: a true address with one history entry per page,
// presentation mode, and the way back after a reload or a dropped connection.

import tell, * as address from "./address.js";
import * as outbox from "./outbox.js";
import "./tour.js";

const EARLIER = "knn visitor"; // see runtime/visitors.py
const session = { token: "", deliveries: 0 };

// A cross-site frame may have no storage. Then the token lasts until the next reload.
const storage = (() => {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
})();

// Streamlit's menu goes to a page without its settings. Only another page is worth an entry.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, to) => {
  if (new URL(to, location.href).pathname !== location.pathname) pushState(state, title, to);
  address.write();
};
addEventListener("popstate", () => address.isOnItsPage() && outbox.send("link", address.wholeAddress()));

const app = document.querySelector("[data-test-connection-state]");
const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
new MutationObserver(() => isConnected() && outbox.sendAgain()).observe(app, { attributeFilter: ["data-test-connection-state"] });

const isPresenting = () => document.documentElement.classList.contains("presenting");
const present = (on) => address.change(`present=${on || ""}`);
document.addEventListener("present", () => present(!isPresenting()));
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && isPresenting() && !document.querySelector("[role=dialog]")) present(false);
});

// A new session knows nothing of this tab. A script that can send again what it had sent, as the pad
// can, does so on the "session" event and cancels it.
function greet(isReload) {
  const sendsAgain = !document.dispatchEvent(new Event("session", { cancelable: true }));
  /** @type {[string, any][]} */
  const first = isReload ? [] : [["link", address.wholeAddress()]];
  if (storage[EARLIER]) first.push(["back", { ...JSON.parse(storage[EARLIER]), sendsAgain }]);
  if (first.length) outbox.sendFirst(first);
}

/** @param {Component<{page: string, link: string, time: number, present: boolean, token: string, holds: boolean, heard: number}>} component */
export default function ({ data, setStateValue }) {
  const { token, holds, heard } = data;
  outbox.connect(heard, (messages) => setStateValue("outbox", { to: token, messages, turn: ++session.deliveries }));
  if (token !== session.token) greet(!session.token);
  session.token = token;
  if (!outbox.unheard("back").length) storage[EARLIER] = JSON.stringify({ token, holds });
  document.documentElement.classList.toggle("presenting", data.present);
  tell({ data });
}
