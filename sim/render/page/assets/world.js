// One world's part of the page: its picture, transcript, rules and inspector.

import { blankContext, find, make, setChildren, setText } from "simrepl/dom.js";
import { bodyAt, bodyCircles, paint } from "simrepl/picture.js";
import { showRules } from "simrepl/rules.js";

const MAX_LINES = 200;
const LINES_INTERVAL = 120; // milliseconds: laying out text at every frame would cost more than the picture

export class WorldView {
  root = find(".world", HTMLElement, document.importNode(find("#world", HTMLTemplateElement).content, true));
  /** The body being inspected, or 0. */
  selected = 0;
  #canvas = find("canvas", HTMLCanvasElement, this.root);
  #lines = this.#part(".transcript ol");
  #linesDue = 0;
  /** @type {Picture | undefined} */
  #picture;
  /** @type {import("simrepl/rules.js").SetRule | undefined} */
  #setRule;
  #source;

  /**
   * @param {number} index
   * @param {Source} source
   * @param {() => void} onSelect
   */
  constructor(index, source, onSelect) {
    this.#source = source;
    if (source.live) this.#setRule = (name, value) => source.send({ do: "rule", world: index, name, value });
    this.#canvas.onclick = (event) => {
      this.selected = this.#picture ? bodyAt(this.#canvas, this.#picture, event) : 0;
      onSelect();
    };
    new ResizeObserver(() => this.#lines.scrollTo(0, this.#lines.scrollHeight)).observe(this.#lines);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.root);
  }

  /** Inspects the body after the present one, or the first. */
  selectNext() {
    const all = this.#picture ? [...bodyCircles(this.#picture).keys()].sort((a, b) => a - b) : [];
    this.selected = all.find((body) => body > this.selected) ?? all[0] ?? 0;
  }

  /** @type {(world: World, theme: Theme, playing: boolean) => void} */
  show({ run, frame }, theme, playing) {
    this.#picture = frame.picture;
    paint(blankContext(this.#canvas), frame.picture, theme, this.selected);
    this.#canvas.ariaLabel = `${run.name} at time ${frame.time}`;
    setText(this.#part("h2"), run.name);
    setText(this.#part(".time"), `Time ${frame.time}`);
    setText(this.#part(".outcome"), frame.outcome && `outcome: ${frame.outcome}`);
    setText(this.#part(".note"), frame.note);
    showRules(this.#part(".rules div"), run.rules, this.#setRule);

    const { title = "", fields = [] } = frame.details[this.selected] ?? {};
    this.#part(".inspector").hidden = !title;
    setText(this.#part(".inspector h3"), title);
    setChildren(this.#part(".inspector dl"), fields, (field) => JSON.stringify(field),
      ({ name, value }) => make("div", make("dt", name), make("dd", value)));

    if (playing && performance.now() < this.#linesDue) return;
    this.#linesDue = performance.now() + LINES_INTERVAL;
    const lines = run.lines.filter((line) => line.time <= frame.time).slice(-MAX_LINES);
    const changed = setChildren(this.#lines, lines, (line) => JSON.stringify(line), (line) => this.#makeLine(line));
    if (changed) this.#lines.scrollTo(0, this.#lines.scrollHeight);
  }

  /** @param {Line} line */
  #makeLine({ text, time }) {
    const item = make("li", text);
    item.onclick = () => {
      if (getSelection()?.isCollapsed) this.#source.send({ do: "seek", value: time });
    };
    return item;
  }
}
