// The one place where the browser measures and votes: for the playground's query, until Python's
// answer to a drag has come, and in a saved page. It gives what views/playground.py's `answer` does.

// From a place in the picture to the row that is measured, and back. On a curve, only x counts.
/**
 * @param {number[][]} places
 * @param {Rules} rules
 */
export function scaling(places, { columns, standardised }) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const axes = [0, 1].slice(0, columns).map((axis) => {
    if (!standardised) return { centre: 0, unit: 1 };
    const centre = mean(places.map((place) => place[axis]));
    const isConstant = places.every((place) => place[axis] === places[0][axis]);
    return { centre, unit: isConstant ? 1 : Math.sqrt(mean(places.map((place) => (place[axis] - centre) ** 2))) };
  });
  return {
    rowOf: (place) => axes.map(({ centre, unit }, axis) => (place[axis] - centre) / unit),
    placeOf: (row) => axes.map(({ centre, unit }, axis) => row[axis] * unit + centre),
  };
}

// `p` is Minkowski's, as text so that it may be "Infinity"; without one, the distance is cosine.
/**
 * @param {number[]} a
 * @param {number[]} b
 * @param {string} p
 */
export function distance([ax, ay = 0], [bx, by = 0], p) {
  if (!p) {
    const [dot, squares] = [ax * bx + ay * by, (ax * ax + ay * ay) * (bx * bx + by * by)];
    return 1 - Math.sign(dot) * Math.sqrt(Math.min((dot * dot) / (squares || 1), 1));
  }
  const [dx, dy] = [Math.abs(ax - bx), Math.abs(ay - by)];
  const largest = Math.max(dx, dy);
  if (+p === 1) return dx + dy;
  if (+p === 2) return Math.sqrt(dx * dx + dy * dy);
  if (+p === Infinity || !largest) return largest;
  return largest * ((dx / largest) ** +p + (dy / largest) ** +p) ** (1 / +p);
}

/**
 * @param {number[]} query
 * @param {{places: number[][], labels: number[]}} points
 * @param {Rules} rules
 * @returns {Answer}
 */
export function answer(query, { places, labels }, rules) {
  const { rowOf } = scaling(places, rules);
  const from = rowOf(query);
  const all = places.map((place) => distance(from, rowOf(place), rules.p));
  const rows = [...all.keys()].sort((a, b) => all[a] - all[b] || a - b);
  const distances = rows.map((row) => all[row]);
  const says = distances.map((d) => (rules.weights === "uniform" ? 1 : distances[0] === 0 ? +(d === 0) : 1 / d));

  if (rules.columns === 1) {
    let [sum, total] = [0, 0];
    const answers = rows.map((row, rank) => (sum += says[rank] * places[row][1]) / (total += says[rank]));
    return { rows, distances, answers };
  }
  const [votes, totals, answers, tied] = [[], [], [], []];
  rows.forEach((row, rank) => {
    totals.push((votes[labels[row]] = (votes[labels[row]] ?? 0) + says[rank]));
    const most = Math.max(...Object.values(votes));
    answers.push(votes.indexOf(most));
    tied.push(votes.indexOf(most) !== votes.lastIndexOf(most));
  });
  return { rows, distances, answers, totals, tied };
}
