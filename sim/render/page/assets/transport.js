// The buttons, the time slider and their keys.

import { blankContext, find, setText } from "simrepl/dom.js";

const SPEEDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000, 10000];
const BUTTON_KEYS = { reset: "Home", back: "ArrowLeft", play: " ", step: "ArrowRight" };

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
    for (const [id, key] of Object.entries(BUTTON_KEYS)) {
      find(`#${id}`, HTMLButtonElement).onclick = () => this.press(key);
    }
    this.#speed.onchange = () => source.send({ do: "speed", value: Number(this.#speed.value) });
    this.#slider.oninput = () => source.send({ do: "seek", value: this.#slider.valueAsNumber });
    this.#slider.onpointerdown = () => {
      this.#dragging = true;
      source.send({ do: "pause" });
    };
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => {
        this.#dragging = false;
      });
    }
  }

  /**
   * Sends the command for a key, and says whether it has one.
   * @param {string} key
   */
  press(key) {
    const command = this.#commandFor(key);
    if (command) this.#source.send(command);
    return command !== undefined;
  }

  /** @type {(key: string) => Command | undefined} */
  #commandFor(key) {
    const last = Number(this.#slider.max);
    const speed = Number(this.#speed.value);
    switch (key) {
      case " ": return { do: this.#playing ? "pause" : "play" };
      case "ArrowLeft": return { do: "back" };
      case "ArrowRight": return { do: "step" };
      case "Home": return { do: "seek", value: 0 };
      case "End": return { do: "seek", value: last };
      case "[": return { do: "seek", value: Math.max(0, ...this.#marks.filter((time) => time < this.#time)) };
      case "]": return { do: "seek", value: Math.min(last, ...this.#marks.filter((time) => time > this.#time)) };
      case "-": return { do: "speed", value: SPEEDS.findLast((s) => s < speed) ?? speed };
      case "+":
      case "=": return { do: "speed", value: SPEEDS.find((s) => s > speed) ?? speed };
      default: return undefined;
    }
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
      this.#speed.replaceChildren(...speeds.map((s) => new Option(`${s} step${s === 1 ? "" : "s"}/s`, String(s))));
      this.#speed.value = String(speed);
    }
    setText(find("#clock", HTMLElement), `${this.#time} / ${last}`);
    paintMarks(worlds, last);
  }
}

/**
 * Paints a row of event marks for each world above the slider, whose right end is the time last.
 * @type {(worlds: World[], last: number) => void}
 */
function paintMarks(worlds, last) {
  const canvas = find("#marks", HTMLCanvasElement);
  const context = blankContext(canvas);
  const inset = 8 * devicePixelRatio;
  const markWidth = 3 * devicePixelRatio;
  const rowHeight = canvas.height / worlds.length;
  context.fillStyle = "#d9480f";
  worlds.forEach(({ run, frame }, row) => {
    for (const time of run.marks) {
      const x = inset + ((canvas.width - 2 * inset) * time) / Math.max(last, 1);
      context.globalAlpha = time <= frame.time ? 1 : 0.35;
      context.fillRect(x - markWidth / 2, (row + 0.2) * rowHeight, markWidth, 0.7 * rowHeight);
    }
  });
}
