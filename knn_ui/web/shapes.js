// The playground's marks, as SVG. They carry their own colours, so that a saved SVG keeps them.

import { outlines } from "./outlines.js";
import { distance } from "./ranking.js";

export const SIZE = 10000; // of the picture, in its own units
const INK = "currentColor";
const MOST_SPOKES = 25; // more would hide the points
const TINT = 0.3;
const BALL_CORNERS = 240; // a multiple of 8, which gives the diamond and the square their corners
const FAR = 1e6; // in the picture's units; a browser draws badly what lies further out

const path = (spots) => `M${spots.map((spot) => spot.map((v) => Math.round(Math.min(FAR, Math.max(-FAR, v))))).join(" ")}`;

// A tied area has its winner's tint, and stripes of its rival's colour.
/**
 * @param {number[]} runs
 * @param {string[]} colours
 */
export function regions(runs, colours) {
  const winner = (code) => Math.floor(code / colours.length);
  const { areas, borders } = outlines(runs, SIZE, (a, b) => winner(a) !== winner(b));
  const [tints, stripes] = [new Map(), new Map()];
  const add = (paths, label, d) => paths.set(label, (paths.get(label) ?? "") + d);
  for (const [code, d] of areas) {
    add(tints, winner(code), d);
    if (code % colours.length !== winner(code)) add(stripes, code % colours.length, d);
  }
  const tinted = ([label, d]) => `<path data-class="${label}" d="${d}" fill="${colours[label]}" fill-opacity="${TINT}"/>`;
  const striped = ([label, d]) => {
    const id = `tie-${colours[label].slice(1)}`;
    return `<pattern id="${id}" width="180" height="180" patternUnits="userSpaceOnUse">
      <path d="M-90,90 90,-90M0,180 180,0M90,270 270,90" stroke="${colours[label]}" stroke-width="46" opacity="0.8"/>
      </pattern><path data-tie="${label}" d="${d}" fill="url(#${id})"/>`;
  };
  return `${[...tints].map(tinted).join("")}${[...stripes].map(striped).join("")}
    <path d="${borders}" fill="none" stroke="${INK}" stroke-opacity="0.5" stroke-width="10"/>`;
}

export function bayesBoundary(runs) {
  return `<path d="${outlines(runs, SIZE, () => true).borders}" fill="none" stroke="${INK}" stroke-width="55"
    stroke-linecap="round" stroke-dasharray="1 110"/>`;
}

export function dashedBoundary(runs) {
  return `<path d="${outlines(runs, SIZE, () => true).borders}" fill="none" stroke="${INK}" stroke-width="45"
    stroke-dasharray="170 90"/>`;
}

// `steps` are the changes in height from left to right, in thousandths of the picture.
export function curve(steps) {
  let height = 0;
  return path(steps.map((step, i) => [(SIZE * i) / (steps.length - 1), SIZE * (1 - (height += step) / 1000)]));
}

export const points = (spots, colours, radius, isFaint) =>
  `<g stroke="${INK}" stroke-opacity="0.7" stroke-width="${radius / 6}">${spots
    .map(([x, y], row) => `<circle cx="${x}" cy="${y}" r="${radius}" fill="${colours[row]}"${isFaint(row) ? ' opacity="0.25"' : ""}/>`)
    .join("")}</g>`;

/**
 * @param {number[]} query
 * @param {number[][]} spots
 * @param {number[]} rows
 * @param {number} radius
 */
export function neighbours(query, spots, rows, radius) {
  const rings = rows.map((row) => `<circle data-row="${row}" cx="${spots[row][0]}" cy="${spots[row][1]}" r="${1.4 * radius}"/>`);
  const spokes = rows.length <= MOST_SPOKES ? rows.map((row) => path([query, spots[row]])) : [];
  return `<path d="${spokes.join("")}" stroke="${INK}" stroke-width="22" opacity="0.7"/><g fill="${INK}">${rings.join("")}</g>`;
}

// All that lies within `reach` of the row `centre`. `spotOf` puts a row in the picture.
/**
 * @param {number[]} centre
 * @param {number} reach
 * @param {string} p
 * @param {(row: number[]) => number[]} spotOf
 */
export function ball(centre, reach, p, spotOf) {
  const turn = (from, by) => Array.from({ length: BALL_CORNERS + 1 }, (_, i) => from + (by * i) / BALL_CORNERS);
  const towards = (angle) => [Math.cos(angle), Math.sin(angle)];
  let edge;
  if (centre.length === 1) {
    const [left, right] = [-reach, reach].map((away) => spotOf([centre[0] + away])[0]);
    edge = [[left, -SIZE], [right, -SIZE], [right, 2 * SIZE], [left, 2 * SIZE]];
  } else if (p) {
    edge = turn(0, 2 * Math.PI).map(towards).map((way) => spotOf(way.map((v, axis) => centre[axis] + (v * reach) / distance(way, [0, 0], p))));
  } else if (centre.some(Boolean)) {
    const opening = Math.acos(Math.max(-1, 1 - reach));
    edge = wedge(turn(Math.atan2(centre[1], centre[0]) - opening, 2 * opening).map(towards), spotOf);
  } else {
    edge = [[-SIZE, -SIZE], [2 * SIZE, -SIZE], [2 * SIZE, 2 * SIZE], [-SIZE, 2 * SIZE]]; // no direction: all is as near
  }
  return `<path class="ball" d="${path(edge)}Z" fill="${INK}" fill-opacity="0.07" stroke="${INK}" stroke-width="28"/>`;
}

// Rays from the origin, which may lie far outside the picture, to beyond its other side.
function wedge(ways, spotOf) {
  const origin = spotOf([0, 0]);
  const length = 2 * (SIZE + Math.hypot(...origin));
  const ends = ways.map((way) => {
    const ray = spotOf(way).map((v, axis) => v - origin[axis]);
    return ray.map((v, axis) => origin[axis] + (v * length) / Math.hypot(...ray));
  });
  return [origin, ...ends];
}

// The query is a cross that lies below the points, so that it hides none, and a small dot above them.
export function cross(spot, radius) {
  const [x, y] = spot;
  const arms = path([[x - 2.6 * radius, y], [x + 2.6 * radius, y]]) + path([[x, y - 2.6 * radius], [x, y + 2.6 * radius]]);
  return `<g stroke-linecap="round"><path d="${arms}" stroke="#fff" stroke-width="${1.05 * radius}"/>
    <path d="${arms}" stroke="#000" stroke-width="${0.6 * radius}"/></g>`;
}

/** @type {(spot: number[], radius: number) => string} */
export const dot = ([x, y], radius) =>
  `<circle cx="${x}" cy="${y}" r="${0.4 * radius}" fill="#fff" stroke="#000" stroke-width="${0.2 * radius}"/>`;
