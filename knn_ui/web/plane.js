// The playground's scene (see views/playground.py): it draws the picture, and lets the query and the
// points be dragged. Its settings are kept in `data.settings`, so a saved view has them too.

import { showBallot } from "./ballot.js";
import * as link from "./query.js";
import * as ranking from "./ranking.js";
import * as shapes from "./shapes.js";

const { SIZE } = shapes;
const REACH_PIXELS = { mouse: 4, touch: 14, pen: 8 }; // how far beside a mark it can still be taken
const STILL_PIXELS = 4; // a press that moves less is a click
const PAUSE_MS = 250; // when a held point has rested so long, Python redraws the regions

/**
 * @param {HTMLElement & {drag?: any}} stage
 * @param {any} data
 * @param {Send} send
 */
export default function (stage, data, send) {
  const isServed = !stage.closest(".saved, .slide");
  const part = (name) => stage.querySelector(`[data-part=${name}]`);
  const picture = stage.querySelector("[data-name=plane] .marks");
  const [[left, right], [bottom, top]] = data.span;
  /** @type {(place: number[]) => number[]} */
  const spotOf = ([x, y]) => [(SIZE * (x - left)) / (right - left), (SIZE * (top - y)) / (top - bottom)];
  const onPhone = !stage.closest(".slide") && stage.clientWidth < 640;
  const radius = (onPhone ? 1.4 : 1) * Math.min(125, 55 + 480 / Math.sqrt(data.places.length));
  const drawnRegions = [];
  /** @type {NodeListOf<HTMLInputElement>} */
  const boxes = stage.querySelectorAll("[type=number]");
  /** @type {HTMLInputElement} */
  const reveal = stage.querySelector("[data-part=reveal]");
  const isDropped = (row) => Boolean(data.condensed) && !data.condensed.kept.includes(row);
  let k, points, spots, answer, shownEdits;

  function showK(next) {
    k = next;
    const at = Math.min(k, data.largest) - 1;
    if (data.regions) part("regions").innerHTML = drawnRegions[at] ??= shapes.regions(data.regions[at], data.colours);
    for (const [name, byK] of Object.entries(data.curves ?? {})) part(name).setAttribute("d", shapes.curve(byK[at]));
    showNeighbours();
  }

  function showSettings() {
    const { x, y, moved, added, bayes, click } = data.settings;
    const edits = JSON.stringify([moved, added]);
    if (edits !== shownEdits) {
      shownEdits = edits;
      points = edited(data);
      spots = points.places.map(spotOf);
      part("points").innerHTML = shapes.points(spots, points.labels.map((label) => data.colours[label]), radius, isDropped);
      part("undo").hidden = !moved.length && !added.length;
    }
    const pythons = isServed && link.pythonsAnswer(data, data.settings);
    answer = pythons || ranking.answer([x, y], points, data.rules);
    stage.dataset.answeredBy = pythons ? "python" : "browser";
    for (const box of boxes) {
      box.defaultValue = data.settings[box.name];
      if (box !== document.activeElement) box.value = box.defaultValue;
    }
    for (const tool of stage.querySelectorAll("[data-tool]")) tool.ariaPressed = String(tool.dataset.tool === click);
    if (data.bayes) {
      part("bayes").setAttribute("display", bayes ? "inline" : "none");
      reveal.checked = reveal.defaultChecked = bayes;
    }
    if (k) showNeighbours();
  }

  function showNeighbours() {
    const count = Math.min(k, answer.rows.length);
    const { rowOf, placeOf } = ranking.scaling(points.places, data.rules);
    const row = rowOf([data.settings.x, data.settings.y]);
    const spot = querySpot();
    part("neighbours").innerHTML =
      shapes.ball(row, answer.distances[count - 1], data.rules.p, (other) => spotOf(placeOf(other))) +
      shapes.neighbours(spot, spots, answer.rows.slice(0, count), radius) +
      shapes.cross(spot, Math.max(radius, 100));
    part("query").innerHTML = shapes.dot(spot, Math.max(radius, 100));
    showBallot(stage, { ...data.ballot, ...answer, voters: answer.rows.map((point) => points.labels[point]) }, count);
    part("remark").textContent = remark(row, spot);
  }

  function remark(row, spot) {
    if (!data.rules.p && !row.some(Boolean)) return "At the origin, all points are equally far.";
    if (part("note").textContent) return "";
    if (spot.some((v) => v < 0 || v > SIZE)) return "The query is outside the picture.";
    if (!isServed) return "";
    return hasRoom() ? "Drag the query or any point." : `${data.mostEdits} changed points are the most. Reset to go on.`;
  }

  // On a curve, the query stands at the height of its prediction.
  const querySpot = () =>
    spotOf([data.settings.x, data.regions ? data.settings.y : answer.answers[Math.min(k, answer.rows.length) - 1]]);

  function set(settings) {
    Object.assign(data.settings, settings);
    showSettings();
  }

  function commit(settings) {
    if (isServed) send("link", link.change(settings));
    set(settings);
  }

  // The place under the pointer, in round numbers.
  function placeAt({ clientX, clientY }) {
    const box = picture.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return data.span.map(([low, high], axis) => {
      const step = data.steps[axis];
      const steps = Math.round((low + shares[axis] * (high - low)) / step);
      return +(step * Math.min(Math.floor(high / step), Math.max(Math.ceil(low / step), steps))).toPrecision(15);
    });
  }

  // "query", a point's row, or null. A saved page cannot redraw the regions, so its points stay.
  function markAt({ clientX, clientY, pointerType }) {
    const box = picture.getBoundingClientRect();
    const pixel = SIZE / box.width;
    /** @type {(spot: number[]) => number} */
    const away = ([x, y]) => Math.hypot(x - (clientX - box.left) * pixel, y - (clientY - box.top) * pixel);
    const reach = radius + (REACH_PIXELS[pointerType] ?? 0) * pixel;
    if (away(querySpot()) < reach + radius / 2) return "query";
    const distances = spots.map(away);
    const row = distances.indexOf(Math.min(...distances));
    const isEdited = row >= data.places.length || data.settings.moved.some(([other]) => other === row);
    return isServed && distances[row] < reach && (isEdited || hasRoom()) ? row : null;
  }

  const hasRoom = () => data.settings.moved.length + data.settings.added.length < data.mostEdits;

  // What a press beside all marks takes: the query, or a new point.
  function takeTool(event) {
    const label = data.tools.indexOf(data.settings.click) - 1;
    if (label < 0 || !isServed) return "query";
    if (!hasRoom()) return null;
    data.settings.added = [...data.settings.added, [...placeAt(event), label]];
    return points.places.length;
  }

  function dragTo(event) {
    const { drag } = stage;
    const [x, y] = placeAt(event);
    const { moved, added } = data.settings;
    const extra = drag.mark - data.places.length;
    if (drag.mark === "query") drag.changes = data.regions ? { x, y } : { x };
    else if (extra >= 0) drag.changes = { added: added.with(extra, [x, y, added[extra][2]]) };
    else drag.changes = { moved: [...moved.filter(([row]) => row !== drag.mark), [drag.mark, x, y]] };
    set(drag.changes);
    clearTimeout(drag.pause);
    const catchUp = () => stage.drag === drag && send("link", link.change(drag.changes));
    if (drag.mark !== "query" && event.pointerType === "mouse") drag.pause = setTimeout(catchUp, PAUSE_MS);
  }

  // The stage holds the drag and the pointer, since a new scene may replace the picture meanwhile.
  picture.onpointerdown = (event) => {
    if (event.button || stage.drag) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    event.preventDefault();
    const under = markAt(event);
    const mark = under ?? takeTool(event);
    if (mark === null) return;
    stage.drag = { mark, start: event, changes: null };
    stage.setPointerCapture(event.pointerId);
    if (under === null) dragTo(event);
  };
  picture.onpointermove = (event) => (picture.style.cursor = markAt(event) === null ? "crosshair" : "grab");
  stage.onpointermove = (event) => {
    const { start, changes } = stage.drag ?? {};
    if (event.pointerId !== start?.pointerId) return;
    if (changes || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > STILL_PIXELS) dragTo(event);
  };
  stage.onlostpointercapture = (event) => {
    const { drag } = stage;
    if (event.target !== stage || event.pointerId !== drag?.start.pointerId) return;
    if (!drag.changes && (drag.mark = takeTool(drag.start)) !== null) dragTo(drag.start);
    stage.drag = null;
    if (drag.changes) commit(drag.changes);
  };

  for (const box of boxes) {
    box.onchange = () => {
      if (Math.abs(box.valueAsNumber) <= data.largestQuery) commit({ [box.name]: box.valueAsNumber });
      else box.value = box.defaultValue;
    };
    box.onblur = () => (box.value = box.defaultValue);
  }
  for (const tool of stage.querySelectorAll("[data-tool]")) tool.onclick = () => commit({ click: tool.dataset.tool });
  part("undo").onclick = () => commit({ moved: [], added: [] });
  if (data.condensed) part("condensed").innerHTML = shapes.dashedBoundary(data.condensed.runs);
  if (data.bayes) {
    part("bayes").innerHTML = shapes.bayesBoundary(data.bayes);
    reveal.onchange = () => commit({ bayes: reveal.checked });
  }

  const followLink = () => set({ ...link.current(data), ...stage.drag?.changes });
  if (isServed) link.listen(followLink);
  else showSettings();
  return showK;
}

function edited({ places, classes, settings: { moved, added } }) {
  const all = [...places, ...added.map(([x, y]) => [x, y])];
  for (const [row, x, y] of moved) all[row] = [x, y];
  return { places: all, labels: [...classes, ...added.map((point) => point[2])] };
}
