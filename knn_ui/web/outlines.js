// From a square of codes (see teaching/regions.py) to smooth outlines. This is only drawing: every
// node stays on its own side of a border.
//
// Each node is the middle of a small tile. Where two tiles differ, their common side is an edge of a
// border. A corner has the number of the tile to its upper left, in a grid with a rim of OUTSIDE.

const OUTSIDE = -1;
const SMOOTHING_ROUNDS = 16;
const LEEWAY = 0.47; // of a tile, for a corner to move in; at a half it would reach a node
const DENSE_SIDE = 200; // on a finer grid, every other corner is enough
const WAYS = 4; // from a corner: east, south, west and north

const grids = new Map(); // per side, and used again: new arrays would cost more than the work

// `runs` is [side, code, length, code, length, ...], and the outer nodes are `size` apart.
// Gives a path around each code's area, and one along the borders where `divides(code, other)`.
/**
 * @param {number[]} runs
 * @param {number} size
 * @param {(code: number, other: number) => boolean} divides
 */
export function outlines(runs, size, divides) {
  const grid = filled(runs);
  const corners = cornersOfBorders(grid);
  smooth(grid, corners);
  const texts = new Map(corners.map((corner) => [corner, textOf(grid, corner, size)]));
  const { codes, edges, steps, rights, lefts } = grid;

  // Follows fitting edges until none is left. `unused` has a bit for each way from a corner.
  function walk(corner, unused, fits) {
    let path = "";
    for (let way = 0; way < WAYS; way++) {
      if (!(unused[corner] & (1 << way)) || !fits(codes[corner + rights[way]], codes[corner + lefts[way]])) continue;
      path ||= `M${texts.get(corner)}`;
      unused[corner] &= ~(1 << way);
      corner += steps[way];
      path += texts.get(corner);
      way = -1;
    }
    return path;
  }

  const starts = corners.filter((corner) => texts.get(corner));
  const areas = new Map();
  let unused = edges.slice();
  for (const corner of starts)
    for (let way = 0; way < WAYS; way++) {
      const code = codes[corner + rights[way]];
      if (!(unused[corner] & (1 << way)) || code === OUTSIDE) continue;
      areas.set(code, `${areas.get(code) ?? ""}${walk(corner, unused, (right) => right === code)}Z`);
    }

  // A border has an edge in either direction, and only one is drawn. All but loops begin at a fork.
  const isDrawn = (right, left) => right !== OUTSIDE && right < left && divides(right, left);
  let borders = "";
  unused = edges.slice();
  for (const corner of [...starts.filter((corner) => isFork(edges[corner])), ...starts])
    for (let path; (path = walk(corner, unused, isDrawn)); ) borders += path;
  return { areas, borders };
}

const isFork = (ways) => (ways & 1) + ((ways >> 1) & 1) + ((ways >> 2) & 1) + (ways >> 3) > 2;

function filled(runs) {
  const [side, width] = [runs[0], runs[0] + 2];
  if (!grids.has(side))
    grids.set(side, {
      side,
      width,
      codes: new Int32Array(width * width).fill(OUTSIDE),
      edges: new Uint8Array(width * width),
      xs: new Float32Array(width * width),
      ys: new Float32Array(width * width),
      steps: [1, width, -1, -width], // per way: to the next corner, and to the tiles beside the edge
      rights: [width + 1, width, 0, 1],
      lefts: [1, width + 1, width, 0],
    });
  const grid = grids.get(side);
  for (let i = 1, done = 0; i < runs.length; i += 2)
    for (const end = done + runs[i + 1]; done < end; ) {
      const [column, row] = [done % side, Math.floor(done / side)];
      const [start, count] = [(row + 1) * width + column + 1, Math.min(end - done, side - column)];
      grid.codes.fill(runs[i], start, start + count);
      done += count;
    }
  return grid;
}

function cornersOfBorders({ side, width, codes, edges, xs, ys }) {
  const corners = [];
  for (let row = 0; row <= side; row++)
    for (let column = 0, corner = row * width; column <= side; column++, corner++) {
      const nw = codes[corner];
      const ne = codes[corner + 1];
      const sw = codes[corner + width];
      const se = codes[corner + width + 1];
      if (nw === ne && nw === sw && nw === se) continue;
      edges[corner] = (ne !== se ? 1 : 0) | (se !== sw ? 2 : 0) | (sw !== nw ? 4 : 0) | (nw !== ne ? 8 : 0);
      xs[corner] = column;
      ys[corner] = row;
      corners.push(corner);
    }
  return corners;
}

// Pulls each corner towards those next to it, like a thread that is drawn tight.
function smooth({ side, width, edges, steps, xs, ys }, corners) {
  const inner = corners.filter((corner) => xs[corner] % side && ys[corner] % side);
  for (let round = 0; round < SMOOTHING_ROUNDS; round++)
    for (let i = 0; i < inner.length; i++) {
      const corner = inner[i];
      let x = xs[corner];
      let y = ys[corner];
      let count = 1;
      for (let way = 0; way < WAYS; way++)
        if (edges[corner] & (1 << way)) {
          x += xs[corner + steps[way]];
          y += ys[corner + steps[way]];
          count++;
        }
      xs[corner] = near(corner % width, x / count);
      ys[corner] = near(Math.floor(corner / width), y / count);
    }
}

const near = (home, value) => Math.min(home + LEEWAY, Math.max(home - LEEWAY, value));

// A corner's place in a path, or nothing if the path can do without it.
function textOf({ side, width, edges, xs, ys }, corner, size) {
  const column = corner % width;
  const row = (corner - column) / width;
  const isAlongFrame = (column % side === 0) !== (row % side === 0);
  const isSpare = isAlongFrame || (side > DENSE_SIDE && (column + row) % 2);
  if (isSpare && !isFork(edges[corner]) && (column % side || row % side)) return "";
  const scale = size / (side - 1);
  return ` ${Math.round((xs[corner] - 0.5) * scale)},${Math.round((ys[corner] - 0.5) * scale)}`;
}
