// What the program sends to the page, and the page to the program.

/**
 * [kind, body, stroke, fill, width, ...geometry]. Stroke and fill are keys of the picture's Colors, where 0 is none.
 * The geometry is x, y and radius for a circle; x and y of each point for a polygon or a line; and x, y, size,
 * alignment and an index of the picture's texts for a text.
 */
type Item = number[];
type Colors = Record<number, string>;
type Theme = "light" | "dark";
type Tags = HTMLElementTagNameMap;

/** Its lengths are in tenths of about a pixel. A group starts with the box that its items are cut to. */
interface Picture extends Record<Theme, Colors> {
  width: number;
  height: number;
  groups: [[left: number, top: number, right: number, bottom: number], ...Item[]][];
  texts: string[];
}

/** A world at one time. Its details are by the body numbers that items carry. */
interface Frame {
  time: number;
  outcome: string;
  note: string;
  picture: Picture;
  details: Record<number, { title: string; fields: { name: string; value: string }[] }>;
}

type Line = { index: number; time: number; text: string };
type World = { run: Run; frame: Frame };

interface Rule {
  name: string;
  doc: string;
  type: "number" | "whole" | "boolean" | "choice" | "function";
  value: number | boolean | string;
  choices?: string[];
  changed: boolean;
}

/** A world's run as a whole. */
interface Run {
  name: string;
  last: number;
  lines: Line[];
  marks: number[]; // the times of events
  rules: Rule[];
}

interface State {
  version: number;
  playing: boolean;
  speed: number; // in steps a second
  error: string;
  worlds: World[];
}

type Command =
  | { do: "play" | "pause" | "step" | "back" }
  | { do: "seek" | "speed"; value: number }
  | { do: "rule"; world: number; name: string; value: Rule["value"] | null };

/** Where states come from: the running program, or a recording. */
interface Source {
  live: boolean;
  send(command: Command): void;
  /** Asks for the details of one body in each world; 0 is none. */
  inspect(bodies: number[]): void;
}
