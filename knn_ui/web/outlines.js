// From a square of codes (see teaching/regions.py) to smooth outlines. This is only drawing: every
// node stays on its own side of a border.

const OUTSIDE = -1;
const SMOOTHING_ROUNDS = 16;
const LEEWAY = 0.47; // of a cell, for a corner to move in; at a half it would reach a node
const DENSE_SIDE = 200; // on a finer grid, every other corner is enough

// `runs` is [side, code, length, code, length, ...], and the outer nodes are `size` apart.
// Gives a path around each code's area, and one along the borders where `divides(code, other)`.
export function outlines(runs, size, divides) {
  const side = runs[0];
  const corners = cornersOfBorders(runs);
  smooth(corners, side);
  const scale = size / (side - 1);
  for (const corner of corners) {
    const { column, row, edges, x, y } = corner;
    const isSpare = side > DENSE_SIDE && edges.length === 2 && (column + row) % 2;
    corner.text = isSpare ? "" : ` ${Math.round((x - 0.5) * scale)},${Math.round((y - 0.5) * scale)}`;
  }

  const areas = new Map();
  for (const start of corners)
    for (const first of start.edges) {
      if (first.isInArea || first.code === OUTSIDE || !start.text) continue;
      const { code } = first;
      const loop = walk(start, (edge) => edge.code === code, "isInArea");
      areas.set(code, `${areas.get(code) ?? ""}${loop}Z`);
    }
  // Each border has an edge in either direction. Only the one of the smaller code is drawn.
  const isDrawn = ({ code, other }) => code !== OUTSIDE && code < other && divides(code, other);
  let borders = "";
  const forks = corners.filter(({ edges }) => edges.length > 2); // all borders but loops begin at one
  for (const start of [...forks, ...corners])
    while (start.text && start.edges.some((edge) => !edge.isInBorder && isDrawn(edge)))
      borders += walk(start, isDrawn, "isInBorder");
  return { areas, borders };
}

// Follows fitting edges that lack the mark, and marks them, until there is none.
function walk(corner, fits, mark) {
  let path = `M${corner.text}`;
  for (let edge; (edge = corner.edges.find((next) => !next[mark] && fits(next))); corner = edge.to) {
    edge[mark] = true;
    path += edge.to.text;
  }
  return path;
}

// Each node is the middle of a small square. Where two squares differ, their common side is a border.
function cornersOfBorders(runs) {
  const side = runs[0];
  const codes = new Int32Array(side * side);
  for (let i = 1, done = 0; i < runs.length; i += 2) codes.fill(runs[i], done, (done += runs[i + 1]));

  const corners = new Map();
  function corner(column, row) {
    const id = row * (side + 1) + column;
    if (!corners.has(id)) corners.set(id, { column, row, x: column, y: row, edges: [], text: "" });
    return corners.get(id);
  }
  function join(from, to, code, other) {
    from.edges.push({ to, code, other, isInArea: false, isInBorder: false });
    to.edges.push({ to: from, code: other, other: code, isInArea: false, isInBorder: false });
  }
  for (let row = 0; row <= side; row++)
    for (let column = 0; column <= side; column++) {
      const at = row * side + column;
      const here = row < side && column < side ? codes[at] : OUTSIDE;
      const above = row > 0 && column < side ? codes[at - side] : OUTSIDE;
      const left = column > 0 && row < side ? codes[at - 1] : OUTSIDE;
      if (here !== above) join(corner(column, row), corner(column + 1, row), here, above);
      if (here !== left) join(corner(column, row + 1), corner(column, row), here, left);
    }
  return [...corners.values()];
}

// Pulls each corner towards those next to it, like a thread that is drawn tight.
function smooth(corners, side) {
  const inner = corners.filter(({ column, row }) => column % side && row % side);
  const near = (home, value) => Math.min(home + LEEWAY, Math.max(home - LEEWAY, value));
  for (let round = 0; round < SMOOTHING_ROUNDS; round++)
    for (const corner of inner) {
      let x = corner.x;
      let y = corner.y;
      for (const { to } of corner.edges) {
        x += to.x;
        y += to.y;
      }
      corner.x = near(corner.column, x / (corner.edges.length + 1));
      corner.y = near(corner.row, y / (corner.edges.length + 1));
    }
}
