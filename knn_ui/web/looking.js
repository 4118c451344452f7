// What an index looks at on a plane (see views/lessons/index_plane.py). The scene's slider is the
// number of distances that the search may measure.

import { distance, SEARCHES } from "./index_searches.js";
import { settingsOf } from "./own_settings.js";
import { cross } from "./shapes.js";
import { slider } from "./slider.js";

const SIZE = 1000;
const INK = "currentColor";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const KEY_STEP = 0.01;

/** @type {(place: number[]) => number[]} */
const spot = ([x, y]) => [SIZE * x, SIZE * (1 - y)];
const path = (places) => `M${places.map(spot).join(" ")}`;
const inside = (value) => +Math.min(1, Math.max(0, value)).toFixed(3);

/** @type {SceneScript} */
export default function (stage, data, send) {
  const { method, points, index, areas, k, colours: [blue, orange] } = data;
  const now = settingsOf(data);
  const picture = stage.querySelector(".looking");
  const links = (index.links ?? []).flatMap((others, row) => others.map((other) => path([points[row], points[other]])));
  const lines = [...areas.map((corners) => `${path(corners)}Z`), ...links].join("");
  const ground = `<path d="${lines}" fill="none" stroke="${INK}" stroke-width="2" opacity="${links.length ? 0.15 : 0.45}"/>`;

  const circles = (rows, radius, look) =>
    `<g ${look}>${rows.map((row) => `<circle data-row="${row}" transform="translate(${spot(points[row])})" r="${radius}"/>`).join("")}</g>`;

  function show() {
    const query = [inside(now.qx), inside(now.qy)];
    const measure = (row) => distance(points[row], query);
    const steps = [...SEARCHES[method](index, query, measure, k)].slice(0, now.distances);
    const measured = steps.filter((step) => "row" in step).map(({ row }) => row);
    const nearest = [...points.keys()].sort((a, b) => measure(a) - measure(b) || a - b).slice(0, k);
    const missed = nearest.filter((row) => !measured.includes(row));
    const opened = [...new Set(steps.map(({ area }) => area))].filter((area) => area !== undefined);
    const walked = steps.filter((step) => "from" in step).map(({ from, row }) => path([points[from], points[row]]));
    const centres = (index.centres ?? []).map(
      (place, centre) => `<path d="${path([place])}m-15,0 15,-15 15,15 -15,15z" stroke="${INK}" stroke-width="3" fill="${centre < steps.length ? blue : "none"}"/>`,
    );
    const crosses = missed.map((row) => `${path([points[row]])}m-15,-15 30,30m0,-30 -30,30`);
    picture.innerHTML = `<path d="${opened.map((area) => `${path(areas[area])}Z`).join("")}" fill="${blue}" opacity="0.22"/>${ground}
      <path d="${walked.join("")}" stroke="${blue}" stroke-width="5"/>${cross(spot(query), 10)}
      ${circles([...points.keys()], 6, `fill="${INK}" opacity="0.4"`)}${centres.join("")}
      ${circles(measured, 10, `class="measured" fill="${blue}"`)}
      ${circles(nearest, 18, `fill="none" stroke="${INK}" stroke-width="4"`)}
      <path d="${crosses.join("")}" stroke="${orange}" stroke-width="9" stroke-linecap="round"/>`;
    const end = steps.length < now.distances ? " It has finished." : "";
    stage.querySelector("[data-part=readout]").textContent =
      `${counted(steps.length)} instead of ${points.length}: ${k - missed.length} of the ${k} nearest found.${end}`;
  }

  function moveTo(x, y) {
    Object.assign(now, { qx: inside(x), qy: inside(y) });
    show();
  }

  function drag({ clientX, clientY }) {
    const { left, bottom, width, height } = picture.getBoundingClientRect();
    moveTo((clientX - left) / width, (bottom - clientY) / height);
  }

  const keep = () => send("link", String(new URLSearchParams(Object.entries(now).map(([name, value]) => [name, `${value}`]))));
  picture.onpointerdown = (event) => {
    if (event.button) return;
    picture.setPointerCapture(event.pointerId);
    drag(event);
  };
  picture.onpointermove = (event) => picture.hasPointerCapture(event.pointerId) && drag(event);
  picture.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    const [across, up] = ARROWS[event.key];
    moveTo(now.qx + KEY_STEP * across, now.qy + KEY_STEP * up);
  };
  picture.onlostpointercapture = picture.onkeyup = keep;

  const own = slider(stage.querySelector("[data-part=slider]"), keep, { name: "Distances", words: counted });
  own.move(Math.trunc(now.distances), points.length);
  return (distances) => {
    now.distances = distances;
    show();
  };
}

const counted = (count) => `${count} ${count === 1 ? "distance" : "distances"}`;
