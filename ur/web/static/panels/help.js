// "How to play", with the rules and odds of the game on show.

import { catalogue } from "../catalogue.js";
import { display } from "../display.js";
import { $, html, percent } from "../dom.js";

function odds(chance, roll) {
  const bar = html("i");
  bar.style.width = percent(2.5 * chance);
  return chance ? [html("b", {}, `${roll}`), bar, html("span", {}, `${16 * chance} in 16`)] : [];
}

$("open-help").addEventListener("click", () => {
  const rules = display.rules ?? catalogue.presets[0];
  $("help-variant").textContent = `The rules: ${rules.title}`;
  $("help-rules").replaceChildren(...rules.sentences.map((text) => html("li", {}, text)));
  $("help-odds").replaceChildren(...rules.odds.flatMap(odds));
  $("help").showModal();
});
