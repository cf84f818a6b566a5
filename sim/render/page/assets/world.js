// One world's part of the page: its picture, transcript, rules and inspector.

import { find, make, setText } from "simrepl/dom.js";
import { bodyAt, bodyCircles, paint } from "simrepl/picture.js";
import { RuleControls } from "simrepl/rules.js";

const MAX_LINES = 200;
const LINES_INTERVAL = 120; // milliseconds: laying out text at every frame would cost more than the picture

/** @param {Element} element */
function scrollToEnd(element) {
  element.scrollTop = element.scrollHeight;
}

export class WorldView {
  /** The body being inspected, or 0. */
  selected = 0;
  /** @type {Picture | undefined} */
  #picture;
  /** @type {Line[]} */
  #lines = [];
  #linesDue = 0;
  #detailsJSON = "";
  #canvas;
  #rules;
  #source;

  /**
   * @param {number} index
   * @param {Source} source
   * @param {() => void} onSelect
   */
  constructor(index, source, onSelect) {
    const template = find("#world", HTMLTemplateElement);
    this.root = find(".world", HTMLElement, document.importNode(template.content, true));
    this.#source = source;
    this.#canvas = find("canvas", HTMLCanvasElement, this.root);
    this.#canvas.onclick = (event) => {
      this.selected = this.#picture ? bodyAt(this.#canvas, this.#picture, event) : 0;
      onSelect();
    };
    const lines = this.#part(".transcript ol");
    new ResizeObserver(() => scrollToEnd(lines)).observe(lines);
    this.#rules = new RuleControls(
      this.#part(".rules div"),
      source.live ? (name, value) => source.send({ do: "rule", world: index, name, value }) : null,
    );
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

  /**
   * @param {Run} run
   * @param {Frame} frame
   * @param {boolean} dark
   * @param {boolean} playing
   */
  show(run, frame, dark, playing) {
    this.#picture = frame.picture;
    paint(this.#canvas, frame.picture, dark, this.selected);
    this.#canvas.ariaLabel = `${run.name} at time ${frame.time}`;
    setText(this.#part("h2"), run.name);
    setText(this.#part(".time"), `Time ${frame.time}`);
    setText(this.#part(".outcome"), frame.outcome && `outcome: ${frame.outcome}`);
    setText(this.#part(".note"), frame.note);
    this.#rules.show(run.rules);
    this.#showDetails(frame.details[this.selected]);
    if (playing && performance.now() < this.#linesDue) return;
    this.#linesDue = performance.now() + LINES_INTERVAL;
    this.#showLines(run.lines.filter((line) => line.time <= frame.time).slice(-MAX_LINES));
  }

  /** @param {Details | undefined} details */
  #showDetails(details) {
    const text = JSON.stringify(details ?? null);
    if (text === this.#detailsJSON) return;
    this.#detailsJSON = text;
    this.#part(".inspector").hidden = !details;
    if (!details) return;
    setText(this.#part(".inspector h3"), details.title);
    const cells = details.fields.flatMap(({ name, value }) => [make("dt", name), make("dd", value)]);
    this.#part(".inspector dl").replaceChildren(...cells);
  }

  /**
   * Changes only the lines that differ from those shown.
   * @param {Line[]} lines
   */
  #showLines(lines) {
    const list = this.#part(".transcript ol");
    const shown = this.#lines;
    let start = shown.findIndex((line) => line.index === lines[0]?.index);
    if (start < 0) start = shown.length;
    let same = 0;
    while (same < lines.length && shown[start + same]?.text === lines[same].text) same++;
    if (same === lines.length && same === shown.length) return;
    [...list.children].forEach((child, i) => {
      if (i < start || i >= start + same) child.remove();
    });
    for (const line of lines.slice(same)) {
      const item = list.appendChild(make("li", line.text));
      item.onclick = () => {
        if (getSelection()?.isCollapsed) this.#source.send({ do: "seek", value: line.time });
      };
    }
    this.#lines = lines;
    scrollToEnd(list);
  }
}
