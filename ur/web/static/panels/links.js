// Links to pass on, and copying them.

import { addressOf } from "../addresses.js";
import { catalogue } from "../catalogue.js";
import { button, html } from "../dom.js";

export const onLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** By an address that other devices can open, if there is one. */
export const linkTo = (place) =>
  ((onLoopback && catalogue.addresses[0]) || location.origin + location.pathname) + addressOf(place);

export const linkField = (id, label, value) =>
  html("input", { id, readonly: "", value, "aria-label": label, focus: ({ target }) => target.select() });

/** A link's field, with the button that copies it. */
export function copyRow(field, label) {
  const control = button(label, () => copy(field, control));
  return html("div", { class: "field-row" }, field, control);
}

export async function copy(field, control) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  let copied = true;
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    copied = document.execCommand("copy"); // Over plain HTTP there is no `navigator.clipboard`.
  }
  control.textContent = copied ? "Copied" : "Copy it by hand";
  if (copied) focused.focus({ preventScroll: true }); // Selecting took the keyboard from the game.
}
