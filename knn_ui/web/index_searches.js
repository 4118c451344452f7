// The searches of knn_core/teaching/approximate.py again, so that they can follow a dragged query.
// Each yields what it measures: a `row` with the `area` that holds it or the row that it came
// `from`, or else a `centre`.

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** @type {(a: number[], b: number[]) => number} */
const inOrder = (a, b) => a[0] - b[0] || a[1] - b[1];

function* searchTree(boxes, query, measure, k) {
  let nearest = Array(k).fill(Infinity);
  const waiting = [[0, 0]];
  while (waiting.length && waiting.sort(inOrder)[0][0] <= nearest.at(-1)) {
    const [gap, number] = waiting.shift();
    let area = number;
    while (boxes[area].halves.length) {
      const { column, cut, halves } = boxes[area];
      const offset = query[column] - cut;
      const [near, far] = offset < 0 ? halves : halves.toReversed();
      waiting.push([Math.max(gap, Math.abs(offset)), far]);
      area = near;
    }
    for (const row of boxes[area].rows) yield { row, area };
    nearest = [...nearest, ...boxes[area].rows.map(measure)].sort((a, b) => a - b).slice(0, k);
  }
}

function* searchCells({ centres, members }, query) {
  for (const centre of centres.keys()) yield { centre };
  const cells = centres.map((centre, area) => [distance(centre, query), area]).sort(inOrder);
  for (const [, area] of cells) for (const row of members[area]) yield { row, area };
}

function* searchGraph({ links, start }, query, measure) {
  const seen = new Set([start]);
  const found = [[measure(start), start]];
  yield { row: start };
  while (found.length) {
    const from = found.sort(inOrder)[0][1];
    const row = links[from].find((other) => !seen.has(other));
    if (row === undefined) found.shift();
    else {
      seen.add(row);
      found.push([measure(row), row]);
      yield { row, from };
    }
  }
}

/** @type {Record<string, (index: any, query: number[], measure: (row: number) => number, k: number) => Iterable<any>>} */
export const SEARCHES = { "KD-tree": searchTree, "Inverted file": searchCells, Graph: searchGraph };
