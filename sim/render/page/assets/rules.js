// The controls for a world's rules.

import { make, setChildren } from "simrepl/dom.js";

/** @typedef {(name: string, value: Rule["value"] | null) => void} SetRule */

/**
 * Shows rules in an element. Without set, they cannot be changed.
 * @type {(root: Element, rules: Rule[], set?: SetRule) => void}
 */
export function showRules(root, rules, set) {
  setChildren(root, rules, (rule) => `${rule.name} ${rule.type} ${rule.doc}`, (rule) => {
    const input = Object.assign(control(rule, set), { name: rule.name });
    return Object.assign(make("label", make("span", rule.name), input), { title: rule.doc, className: rule.type });
  });
  rules.forEach(({ type, value, changed }, i) => {
    const input = /** @type {HTMLInputElement} */ (root.children[i].lastChild);
    root.children[i].classList.toggle("changed", changed);
    if (input === document.activeElement && input.dataset.shown === String(value)) return; // it is being typed in
    input.dataset.shown = String(value);
    if (set && type === "boolean") input.checked = value === true;
    else if (input.value !== String(value)) input.value = String(value);
  });
}

/** @type {(rule: Rule, set?: SetRule) => HTMLElement} */
function control({ name, type, choices = [], value }, set) {
  if (!set || type === "function") return make("output");
  if (type === "choice") {
    const select = make("select", ...choices.map((choice) => new Option(choice)));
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
