// What the program sends to the page, and the page to the program.

/**
 * [kind, body, stroke, fill, width, ...geometry]. Stroke and fill are indexes of the picture's colors, where 0 is none.
 * The geometry is x, y and radius for a circle; x and y of each point for a polygon or a line; and x, y, size,
 * alignment and an index of the picture's texts for a text.
 */
type Item = number[];

/** Its lengths are in tenths of about a pixel. */
interface Picture {
  width: number;
  height: number;
  groups: { clip: { x: number; y: number; width: number; height: number }; items: Item[] }[];
  colors: { light: string; dark: string }[];
  texts: string[];
}

interface Circle {
  x: number;
  y: number;
  radius: number;
}

interface Details {
  title: string;
  fields: { name: string; value: string }[];
}

/** A world at one time. */
interface Frame {
  time: number;
  outcome: string;
  note: string;
  picture: Picture;
  /** By the body numbers that items carry. */
  details: Record<number, Details>;
}

interface Line {
  index: number;
  time: number;
  text: string;
}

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
  /** The times of events. */
  marks: number[];
  rules: Rule[];
}

interface State {
  version: number;
  playing: boolean;
  /** Steps a second. */
  speed: number;
  error: string;
  worlds: { run: Run; frame: Frame }[];
}

type Command =
  | { do: "play" | "pause" | "step" | "back" }
  | { do: "seek" | "speed"; value: number }
  | { do: "rule"; world: number; name: string; value: number | boolean | string | null };

/** Where states come from: the running program, or a recording. */
interface Source {
  live: boolean;
  send(command: Command): void;
  /** Asks for the details of one body in each world; 0 is none. */
  inspect(bodies: number[]): void;
}
