// Beside a puzzle: the score, the choice of the next ones, and the link.

import { catalogue } from "../catalogue.js";
import { dayResult, difficulty, progress, today } from "../coach/progress.js";
import { display } from "../display.js";
import { $, actionRow, button, html, quiet } from "../dom.js";
import { go } from "../navigation.js";
import { figure } from "./figures.js";
import { copyRow, linkField, linkTo } from "./links.js";

export class PuzzlePanel {
  #score = html("p", { class: "figures" });
  #difficulty = html("span", { id: "difficulty" });
  #lesson = html("p", { id: "lesson", hidden: "" });
  #daily = button("", () => go({ mode: "puzzles", daily: true }));
  #focused = document.activeElement?.closest("#panel select")?.id;

  /** `rules` are those chosen for new puzzles, and `choose` gets each change to the choices. */
  constructor(rules, choose) {
    const { mine, theme } = progress();
    const menu = (id, label, choices, chosen, changes) => {
      const options = choices.map(({ name, title }) => html("option", { value: name }, title));
      const select = html("select", { id, change: () => choose(changes(select.value)) }, options);
      select.value = chosen;
      return html("label", {}, label, select);
    };
    const sources = [
      { name: "", title: "New puzzles" },
      { name: "mine", title: "My mistakes" },
    ];
    const variants = [...new Set([...catalogue.presets, rules])];
    this.choices = [
      menu("source", "Set", sources, mine ? "mine" : "", (name) => ({ mine: Boolean(name) })),
      menu("theme", "Theme", [{ name: "", title: "Any" }, ...catalogue.themes], theme, (theme) => ({ theme })),
      !mine && menu("rules", "Rules", variants, rules.name, (variant) => ({ variant })),
      !mine && html("p", { class: "field-row" }, "Your difficulty", this.#difficulty),
    ];
  }

  /** `puzzle` is null if there is none. */
  show(puzzle) {
    const link =
      puzzle &&
      linkField("puzzle-link", "The link to this puzzle", linkTo({ mode: "puzzles", position: puzzle.view.position }));
    const parts = [
      html("h2", {}, "Puzzles"),
      this.#score,
      this.#lesson,
      ...this.choices,
      link && copyRow(link, "Copy link"),
      puzzle && quiet(puzzle.method),
      actionRow(
        this.#daily,
        button("Your habits", () => go({ mode: "habits" })),
      ),
    ];
    display.panel(parts, "Score, themes and today's puzzle");
    this.#showScore();
    if (!matchMedia("(pointer: coarse)").matches) $(this.#focused)?.focus({ preventScroll: true });
  }

  showAnswered(theme) {
    const { title, advice } = catalogue.themes.find(({ name }) => name === theme);
    this.#lesson.replaceChildren(html("b", {}, `${title}. `), advice);
    this.#lesson.hidden = false;
    this.#showScore();
  }

  #showScore() {
    const { solved, tried, run } = progress();
    this.#score.replaceChildren(figure("solved", solved, ` of ${tried} solved`), figure("run", run, " in a row"));
    this.#daily.textContent = dayResult(today()) ? `Today's puzzle: ${dayResult(today())}` : "Puzzle of the day";
    this.#difficulty.textContent = `${difficulty()} of ${catalogue.difficulties}`;
  }
}
