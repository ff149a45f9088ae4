// Helpers that build DOM elements. Text always goes in as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";

/** @type {(id: string) => any} The element, of whichever kind index.html gives it. */
export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** An HTML element. An attribute whose value is a function listens to the event of that name. */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, label);

export const primary = (label, click) => button(label, click, { class: "primary" });

export const actionRow = (...buttons) => html("div", { class: "actions" }, buttons);

export const quiet = (...parts) => html("p", { class: "quiet" }, parts);

const item = (content) => html("li", {}, content);

export const orderedList = (attributes, items) => html("ol", attributes, items.map(item));

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** It takes more digits if `digits` would round a chance to impossible or certain. */
export function percent(chance, digits = 0) {
  const figure = (100 * chance).toFixed(digits);
  const misleads = chance > 0 && chance < 1 && Number(figure) % 100 === 0 && digits < 12;
  return misleads ? percent(chance, digits + 1) : `${figure}%`;
}

export const either = (items) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(items.map(String));

let click = Promise.resolve();

addEventListener("pointerdown", ({ button, target }) => {
  if (button || target instanceof HTMLSelectElement) return; // A menu may keep the release to itself.
  click = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
  });
});

/** Resolves once no click is under way. */
export const clickEnded = () => click;

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
