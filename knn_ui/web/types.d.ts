// The types that the scripts' JSDoc comments name. Only `make lint` reads this file.

/** Tells the server of an event, by the name under which Python takes it from its inbox. */
type Send = (name: string, value: any) => void;

/** What Streamlit gives to the default export of a mounted script. */
interface Component<Data = any> {
  data: Data;
  parentElement: HTMLElement;
  setStateValue: Send;
}

/** A `Scene` of views/scene.py, unpacked. */
interface Scene {
  caption: string;
  html: string;
  follows_k: boolean;
  script: string;
  data: any;
  slots: [attribute: string, changes: [fromK: number, value: string][]][];
  ballots: Ballot[];
  charts: { data: object[]; layout: object }[];
}

/** A scene's own script. What it returns is called with each k. */
type SceneScript = (stage: HTMLElement, data: any, send: Send) => ((k: number) => unknown) | undefined;

/** A scene once it is on the stage. */
interface Drawn {
  show(k: number): void;
  drawCharts(): Promise<unknown>;
}

/** How the playground measures and votes. `p` is Minkowski's as text, or empty for cosine. */
interface Rules {
  columns: number;
  standardised: boolean;
  p: string;
  weights: "uniform" | "distance";
}

/** A query's rows from the nearest on, with the prediction for each k. */
interface Answer {
  rows: number[];
  distances: number[];
  answers: number[];
  totals?: number[];
  tied?: boolean[];
}

/** One query's vote for every k; see views/ballot.py. */
interface Ballot extends Answer {
  classes: Record<number, { label: string; colour: string }> | null;
  voters: number[];
  truth: number | null;
  lines: number;
  isWeighted: boolean;
  isSteady: boolean;
}

interface Element {
  /** A mounted script's state, which lasts as long as its element. */
  knn?: any;
}

// The server adds this file from the Python package. It sets `window.Plotly`.
declare module "*/plotly.js";

interface Window {
  Plotly: any;
}

// A selector that is more than a tag's name finds an HTMLElement, unless a cast says otherwise.
interface ParentNode {
  querySelector<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag];
  querySelector<E extends Element = HTMLElement>(selectors: string): E;
  querySelectorAll<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): NodeListOf<HTMLElementTagNameMap[Tag]>;
  querySelectorAll<E extends Element = HTMLElement>(selectors: string): NodeListOf<E>;
}

interface DocumentEventMap {
  k: CustomEvent<number>;
}

interface HTMLElementEventMap {
  choose: CustomEvent<number>;
}
