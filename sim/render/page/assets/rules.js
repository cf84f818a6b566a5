// The controls for a world's rules.

import { make } from "simrepl/dom.js";

/** @typedef {(name: string, value: number | boolean | string | null) => void} SetRule */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLOutputElement} Control */
/** @typedef {{label: HTMLElement, input: Control, shown?: Rule["value"]}} Row */

export class RuleControls {
  /** @type {Map<string, Row>} */
  #rows = new Map();
  #root;
  #set;

  /**
   * @param {HTMLElement} root
   * @param {SetRule | null} set null if the rules cannot be changed
   */
  constructor(root, set) {
    this.#root = root;
    this.#set = set;
  }

  /** @param {Rule[]} rules */
  show(rules) {
    // Rows that stay are left in place, so that one being typed in keeps the focus.
    for (const [name, row] of this.#rows) {
      if (rules.some((rule) => rule.name === name)) continue;
      row.label.remove();
      this.#rows.delete(name);
    }
    for (const rule of rules) {
      const row = this.#rows.get(rule.name) ?? this.#add(rule);
      row.label.classList.toggle("changed", rule.changed);
      if (row.input === document.activeElement && row.shown === rule.value) continue;
      row.shown = rule.value;
      if (row.input instanceof HTMLInputElement && rule.type === "boolean") row.input.checked = rule.value === true;
      else if (row.input.value !== String(rule.value)) row.input.value = String(rule.value);
    }
  }

  /**
   * @param {Rule} rule
   * @returns {Row}
   */
  #add(rule) {
    const label = make("label");
    const input = this.#control(rule);
    input.name = rule.name;
    label.title = rule.doc;
    label.className = rule.type;
    label.append(make("span", rule.name), input);
    this.#root.append(label);
    const row = { label, input };
    this.#rows.set(rule.name, row);
    return row;
  }

  /** @param {Rule} rule */
  #control({ name, type, choices = [], value }) {
    const set = this.#set;
    if (!set || type === "function") return make("output");
    if (type === "choice") {
      const select = make("select");
      select.append(...choices.map((choice) => new Option(choice)));
      select.onchange = () => set(name, select.value);
      return select;
    }
    const input = make("input");
    if (type === "boolean") {
      input.type = "checkbox";
      input.onchange = () => set(name, input.checked);
      return input;
    }
    input.type = "number";
    input.step = type === "whole" || Math.abs(Number(value)) >= 5 ? "1" : "0.05";
    input.placeholder = "default";
    input.onchange = () => {
      if (!input.validity.badInput) set(name, input.value === "" ? null : input.valueAsNumber);
    };
    return input;
  }
}
