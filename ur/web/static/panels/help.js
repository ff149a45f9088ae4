// "How to play", with the rules and odds of the game on show.

import { catalogue } from "../catalogue.js";
import { display } from "../display.js";
import { $, either, html, percent } from "../dom.js";

/** `odds` holds the number of equally likely throws that give each roll. */
function chart(odds) {
  const total = odds.reduce((sum, throws) => sum + throws);
  return odds.flatMap((throws, roll) => {
    const bar = html("i");
    bar.style.width = percent(throws / Math.max(...odds));
    return throws ? [html("b", {}, `${roll}`), bar, html("span", {}, `${throws} in ${total}`)] : [];
  });
}

function adaptTactics({ odds, tiles, rosettes, safe_rosettes, rosette_rolls }) {
  const most = Math.max(...odds.slice(1));
  const shared = ({ rosette, squares }) => rosette && squares.light.length && squares.dark.length;
  const likeliest = odds.flatMap((throws, roll) => (roll && throws === most ? [roll] : []));
  const even = likeliest.length > 1 && likeliest.length === odds.findLastIndex(Boolean);
  $("help-distance").textContent = either(likeliest);
  [$("help-avoid").hidden, $("help-trail").hidden] = [even, !even];
  $("help-hold").hidden = !(safe_rosettes && tiles.some(shared));
  $("help-take").hidden = !(rosette_rolls && rosettes.length);
}

$("open-help").addEventListener("click", () => {
  const rules = display.rules ?? catalogue.presets[0];
  $("help-variant").textContent = `The rules: ${rules.title}`;
  $("help-rules").replaceChildren(...rules.sentences.map((text) => html("li", {}, text)));
  $("help-odds").replaceChildren(...chart(rules.odds));
  adaptTactics(rules);
  $("help").showModal();
});
