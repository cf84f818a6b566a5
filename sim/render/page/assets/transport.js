// The buttons, the time slider and their keys.

import { find, setText } from "simrepl/dom.js";
import { prepare } from "simrepl/picture.js";

const SPEEDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000, 10000];

export class Transport {
  #play = find("#play", HTMLButtonElement);
  #slider = find("#slider", HTMLInputElement);
  #speed = find("#speed", HTMLSelectElement);
  #dragging = false;
  #playing = false;
  #time = 0;
  /** @type {number[]} */
  #marks = [];
  #source;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
    for (const [id, key] of [["#reset", "Home"], ["#back", "ArrowLeft"], ["#play", " "], ["#step", "ArrowRight"]]) {
      find(id, HTMLButtonElement).onclick = () => this.press(key);
    }
    this.#speed.onchange = () => source.send({ do: "speed", value: Number(this.#speed.value) });
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    this.#slider.onpointerdown = () => {
      this.#dragging = true;
      source.send({ do: "pause" });
    };
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.#dragging = false));
  }

  /** @param {number} value */
  #seek(value) {
    this.#source.send({ do: "seek", value });
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key is one of the transport's
   */
  press(key) {
    const last = Number(this.#slider.max);
    const speed = Number(this.#speed.value);
    const source = this.#source;
    switch (key) {
      case " ": source.send({ do: this.#playing ? "pause" : "play" }); break;
      case "ArrowLeft": source.send({ do: "back" }); break;
      case "ArrowRight": source.send({ do: "step" }); break;
      case "Home": this.#seek(0); break;
      case "End": this.#seek(last); break;
      case "[": this.#seek(Math.max(0, ...this.#marks.filter((time) => time < this.#time))); break;
      case "]": this.#seek(Math.min(last, ...this.#marks.filter((time) => time > this.#time))); break;
      case "-": source.send({ do: "speed", value: SPEEDS.findLast((s) => s < speed) ?? speed }); break;
      case "+": case "=": source.send({ do: "speed", value: SPEEDS.find((s) => s > speed) ?? speed }); break;
      default: return false;
    }
    return true;
  }

  /** @param {State} state */
  show({ playing, speed, worlds }) {
    const last = Math.max(...worlds.map(({ run }) => run.last));
    this.#time = Math.max(...worlds.map(({ frame }) => frame.time));
    this.#marks = worlds.flatMap(({ run }) => run.marks);
    this.#playing = playing;
    this.#play.ariaLabel = playing ? "Pause" : "Play";
    this.#slider.max = String(last);
    if (!this.#dragging) this.#slider.value = String(this.#time);
    if (this.#speed.value !== String(speed)) {
      const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
      this.#speed.replaceChildren(...speeds.map((s) => new Option(`${s} step${s === 1 ? "" : "s"}/s`, String(s), false, s === speed)));
    }
    setText(find("#clock", HTMLElement), `${this.#time} / ${last}`);

    // Each world has a row of marks above the slider.
    const canvas = find("#marks", HTMLCanvasElement);
    const context = prepare(canvas);
    const inset = 8 * devicePixelRatio, width = 3 * devicePixelRatio, row = canvas.height / worlds.length;
    context.fillStyle = "#d9480f";
    worlds.forEach(({ run, frame }, i) => {
      for (const time of run.marks) {
        context.globalAlpha = time <= frame.time ? 1 : 0.35;
        context.fillRect(inset + ((canvas.width - 2 * inset) * time) / Math.max(last, 1) - width / 2, (i + 0.2) * row, width, 0.7 * row);
      }
    });
  }
}
