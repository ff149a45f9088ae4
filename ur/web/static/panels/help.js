// "How to play", with the path, the rules and the odds of the game on show.

import { diagram } from "../board/diagram.js";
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

const figure = (picture, title, text) =>
  html("figure", { class: "diagram" }, picture, html("figcaption", {}, html("b", {}, title), ` ${text}`));

function lessonFigures(rules) {
  const safe = rules.safe_rosettes || rules.safe_squares.includes(rules.lessons.rosette?.dst);
  const where = safe ? "where the piece is safe" : "where the piece can still be captured";
  const captions = {
    rosette: ["A rosette.", `lands on it, ${where}.${rules.rosette_rolls ? " You roll again." : ""}`],
    capture: ["A capture.", "lands on the rival, which starts again."],
    home: ["Bearing off.", "takes this piece home."],
  };
  return Object.entries(captions).flatMap(([kind, [title, outcome]]) => {
    const move = rules.lessons[kind];
    return move ? figure(diagram(rules, move), title, `A roll of ${move.roll} ${outcome}`) : [];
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
  const way = "Your pieces follow the arrow from square 1 to home. Your rival's path is its mirror image.";
  $("help-path").replaceChildren(figure(diagram(rules), "The way round.", way));
  $("help-lessons").replaceChildren(...lessonFigures(rules));
  $("help-odds").replaceChildren(...chart(rules.odds));
  adaptTactics(rules);
  $("help").showModal();
});
