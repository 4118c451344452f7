// A phone in the room. It shows the screen that the server sends; see knn_ui/join/connections.py.
// Its name, its unfinished drawing and its unheard messages are stored, so they outlast a reload.

import { drawOn, paint } from "./canvas.js";

const MOST_POINTS = 800; // with the ends of its strokes, within the limit of room/drawings.py
const SILENT_MS = 12_000; // the server has a pulse, so a line that is quiet for longer is dead
const REPLY_MS = 4000;
const RETRY_MS = 1500;

const find = (selector) => document.querySelector(selector);
const canvas = document.querySelector("canvas");
const code = new URLSearchParams(location.search).get("room")?.replace(/\D/g, "");

// A browser may refuse storage. Then all this lasts until the next reload.
const storage = (() => {
  try {
    return localStorage ?? {};
  } catch {
    return {};
  }
})();
const name = (storage["knn phone"] ??= crypto.getRandomValues(new Uint32Array(4)).join("-"));
const stored = JSON.parse(storage["knn room"] ?? "{}");
const kept = stored.code === code ? stored : { code, task: 0, strokes: [], sent: 0, unheard: [] };
const store = () => (storage["knn room"] = JSON.stringify(kept));

/** @type {WebSocket} */
let socket;
let screen = null;
let timer = 0;
let isOver = false;

function connect() {
  if (socket) socket.onmessage = socket.onclose = socket.onopen = null;
  socket?.close();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}?room=${code}&phone=${name}`);
  socket.onopen = () => kept.unheard.forEach((message) => socket.send(JSON.stringify(message)));
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = () => {
    sayOffline();
    reconnectIn(RETRY_MS * (0.5 + Math.random())); // not the whole room at one moment
  };
  reconnectIn(SILENT_MS);
}

function reconnectIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => (sayOffline(), connect()), ms);
}

const sayOffline = () => (find("#problem").textContent = "No connection. Nothing is lost; trying again…");

function hear(news) {
  if (news.farewell) return leave(news.farewell);
  if (news.screen) {
    kept.unheard = kept.unheard.filter(([number]) => number > news.heard);
    screen = news.screen;
    find("#problem").textContent = news.problem;
    show();
  }
  reconnectIn(kept.unheard.length ? REPLY_MS : SILENT_MS);
}

function leave(why) {
  isOver = true;
  socket.onclose = null;
  clearTimeout(timer);
  find("#problem").textContent = "";
  find("input").setAttribute("value", code);
  showView({ view: "code", title: "Join the room", note: why });
}

// A newer message of one kind takes the place of an older one that is still unheard.
function tell(kind, value) {
  const message = [++kept.sent, kind, screen.number, value];
  kept.unheard = [...kept.unheard.filter(([, its]) => its !== kind), message];
  show();
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(message));
  reconnectIn(REPLY_MS);
}

const unheard = (kind) => kept.unheard.find(([, its, number]) => its === kind && number === screen.number);

function showView({ view, title, note }) {
  find("h1").textContent = title;
  find("#note").textContent = note;
  for (const section of document.querySelectorAll("[data-view]")) section.hidden = section.dataset.view !== view;
}

function show() {
  showView(screen);
  if (screen.view === "pad") showPad();
  showAnswer(); // always, so that no drawing stays behind in a hidden part of the page
  if (screen.view === "poll") showPoll();
  store();
}

function showPad() {
  if (kept.task !== screen.number) kept.strokes.length = 0;
  kept.task = screen.number;
  paint(canvas, kept.strokes).inert = Boolean(unheard("draw"));
  for (const button of find("nav").children) button.disabled = canvas.inert || !kept.strokes.length;
  find("#send").textContent = canvas.inert ? "Sending…" : "Send";
}

function showAnswer() {
  const [own, ...nearest] = screen.drawings.map(({ image, name, colour }) => {
    const card = document.importNode(document.querySelector("template").content, true);
    Object.assign(card.querySelector("img"), { src: image, alt: `A drawing of ${name}` });
    Object.assign(card.querySelector(".under span"), { textContent: name, className: `label c${colour}` });
    return card;
  });
  find("#own").replaceChildren(own ?? "");
  find("#nearest").replaceChildren(...nearest);
  find("h2").textContent = nearest.length ? "The nearest among your classmates’ drawings" : "";
  find("#another").hidden = !screen.is_open;
}

function showPoll() {
  const list = find("[data-view=poll]");
  const chosen = unheard("choose")?.[3] ?? screen.chosen;
  if (unheard("choose")) find("#note").textContent = "Sending…";
  while (list.children.length > screen.choices.length) list.lastChild.remove();
  screen.choices.forEach((text, choice) => {
    const isRight = choice === screen.right;
    Object.assign(list.children[choice] ?? list.appendChild(document.createElement("button")), {
      textContent: isRight ? `✓ ${text}` : text,
      className: isRight ? "plain right" : "plain",
      ariaPressed: choice === chosen,
      disabled: !screen.is_open,
      onclick: () => tell("choose", choice),
    });
  });
}

/** @param {number[][][]} strokes */
function thinned(strokes) {
  const step = Math.ceil(strokes.flat().length / MOST_POINTS);
  const keep = (_, i, stroke) => i % step === 0 || i === stroke.length - 1;
  return strokes.map((stroke) => stroke.filter(keep).map((point) => point.map(Math.round)));
}

drawOn(canvas, kept.strokes, () => paint(canvas, kept.strokes), show);
find("#undo").onclick = () => (kept.strokes.pop(), show());
find("#clear").onclick = () => (kept.strokes.splice(0), show());
find("#send").onclick = () => tell("draw", thinned(kept.strokes));
find("#another").onclick = () => tell("another", null);

if (code) {
  connect();
  const wake = () => !isOver && !document.hidden && connect();
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", wake);
} else showView({ view: "code", title: "Join the room", note: "Type the code that is on the screen." });
