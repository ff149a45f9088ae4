"""A player's habits as one screen of text, a notebook's output, a web page and plain data."""

import textwrap
from html import escape
from itertools import zip_longest
from typing import Any

from ..display.formatting import FORMAT_VERSION, MISSING, as_text, percentage
from ..display.notebook import Block
from ..display.tables import Markup, html_table, text_lines
from ..draw import text_board
from ..evaluation.choice import Choice
from ..reviews.explanations import WIDTH, Explanation, picture, wrapped
from ..reviews.reports.page import document, mistake_card
from ..reviews.reports.words import short_name, signed
from ..reviews.themes import ADVICE, DEEPER
from ..rules import PASS
from ..support.text import plural
from .habit_figures import HabitFigures

_SCREEN_EXAMPLES = 2
_PAGE_EXAMPLES = 6


def as_dict(habits: HabitFigures) -> dict[str, Any]:
    """As `Habits.as_dict`."""
    totals = "player", "method", "games", "wins", "decisions", "total_loss", "opponent_loss", "luck", "accuracy"
    return {
        "version": FORMAT_VERSION,
        **{name: getattr(habits, name) for name in totals},
        "left_out": dict(habits.left_out),
        "trend": list(habits.trend),
        "direction": habits.direction,
        "themes": [row | {"advice": ADVICE[row["theme"]]} for row in habits._themes],
        "phases": list(map(dict, habits._phases)),
        "by_game": list(map(dict, habits._by_game)),
        "examples": [example.as_dict() for example in habits.examples],
    }


def screen(habits: HabitFigures) -> str:
    """The totals, the two tables side by side, and examples with their boards."""
    themes, phases = text_lines(_theme_rows(habits)), text_lines(_phase_rows(habits))
    parts = ["\n".join(map(wrapped, _summary(habits))), _beside(themes, phases, gap=5), wrapped(_lesson(habits))]
    return as_text(parts + list(map(_example, _examples(habits)[:_SCREEN_EXAMPLES])))


def for_notebook(habits: HabitFigures) -> list[Block]:
    """As `screen`, with pictures."""
    blocks: list[Block] = ["\n".join(_summary(habits)), _theme_rows(habits), _phase_rows(habits), _lesson(habits)]
    for why in _examples(habits)[:_SCREEN_EXAMPLES]:
        blocks += [picture(why.state, why.best, why.other), f"{_what_happened(why)} {why.text}"]
    return blocks


def left_out(habits: HabitFigures) -> list[str]:
    """A sentence for each cause for which games were not counted."""
    causes = {
        "other players": f"that {short_name(habits.player)} did not play in",
        "no names": "with no players' names",
    }
    return [f"Left out: {plural(count, 'game')} {causes[cause]}." for cause, count in habits.left_out.items()]


def _record(habits: HabitFigures) -> str:
    games = plural(habits.games, "game")
    if habits._unfinished:
        games += f" ({habits._unfinished:,} unfinished)"
    return " ".join([f"{habits.wins:,} won of {games}, judged by {habits.method}.", *left_out(habits)])


def _summary(habits: HabitFigures) -> list[str]:
    lines = [f"{short_name(habits.player)}: {_record(habits)}"]
    if habits.accuracy is not None:
        lines.append(f"Accuracy {percentage(habits.accuracy, 1)}.")
    if len(habits.trend) > 1:
        lines[-1] += f" Over time: {', '.join(map(percentage, habits.trend))} ({habits.direction})."
    shares = ", ".join(f"{figure} {label}" for label, figure in _luck_and_skill(habits).items())
    return [*lines, f"Points of win chance in an average game: {shares}."]


def _luck_and_skill(habits: HabitFigures) -> dict[str, str]:
    totals = {
        "from your moves": -habits.total_loss,
        "from your opponents' moves": habits.opponent_loss,
        "from the dice": habits.luck,
    }
    return {label: signed(total / habits.games) for label, total in totals.items()}


def _loss_cells(habits: HabitFigures, loss: float) -> list[str]:
    return [f"{100 * loss / habits.games:.1f}", percentage(loss / habits.total_loss) if habits.total_loss else MISSING]


def _theme_rows(habits: HabitFigures) -> list[list[str]]:
    rows = [[row["theme"], f"{row['mistakes']:,}", *_loss_cells(habits, row["loss"])] for row in habits._themes]
    return [["what you missed", "mistakes", "loss a game", "share"], *rows]


def _phase_rows(habits: HabitFigures) -> list[list[str]]:
    rows = [[row["phase"], *_loss_cells(habits, row["loss"])] for row in habits._phases]
    return [["when", "loss", "share"], *rows]


def _costliest_theme(habits: HabitFigures) -> str | None:
    """Of those that have a mistake to show and advice to give."""
    return next((row["theme"] for row in habits._themes if row["mistakes"] and row["theme"] != DEEPER), None)


def _lesson(habits: HabitFigures) -> str:
    if theme := _costliest_theme(habits):
        kind = "theme" if theme == habits._themes[0]["theme"] else "clear theme"
        return f"Your costliest {kind} is {theme}. {ADVICE[theme]}"
    return ADVICE[DEEPER] if habits.examples else "No move lost as much as a point."


def _examples(habits: HabitFigures) -> list[Explanation]:
    """The example of the lesson's theme, and then the others, costliest first."""
    return sorted(habits.examples, key=lambda why: why.theme != _costliest_theme(habits))


def _what_happened(why: Explanation) -> str:
    return f"In '{why.state.notation()}' you played {why.other}, which lost {100 * why.loss:.1f} points."


def _example(why: Explanation) -> str:
    """The board with the words beside it, in place of the counts of pieces off the board."""
    lines = text_board(why.state).splitlines()
    width = len(lines[3])  # The line above the lane spans the board.
    words = textwrap.wrap(f"{_what_happened(why)} {why.text}", WIDTH - width - 3, break_on_hyphens=False)
    return _beside([line[:width] for line in lines], ["", *words], gap=3)


def _beside(left: list[str], right: list[str], gap: int) -> str:
    width = max(map(len, left)) + gap
    return "\n".join(f"{first:<{width}}{second}".rstrip() for first, second in zip_longest(left, right, fillvalue=""))


def page(habits: HabitFigures) -> str:
    """As `Habits.html`."""
    name = escape(short_name(habits.player))
    accuracy = MISSING if habits.accuracy is None else percentage(habits.accuracy, 1)
    figures = {"accuracy": accuracy, **_luck_and_skill(habits)}
    cells = "".join(f"<div><b>{figure}</b>{escape(label)}</div>" for label, figure in figures.items())
    cards = "".join(map(_card, _examples(habits)[:_PAGE_EXAMPLES]))
    examples = f'<section><h2>The costliest mistakes</h2><div class="mistakes">{cards}</div></section>' if cards else ""
    body = f"""<header>
<p class="eyebrow">The Royal Game of Ur · habits</p>
<h1><bdi>{name}</bdi></h1><p>{escape(_record(habits))}</p>
</header>
<main>
<section class="card"><h2>Luck or skill? An average game</h2><div class="breakdown">{cells}</div>
<p class="aside">Points of win chance, from the start of a game to its end.</p></section>
<section class="card"><h2>What you missed</h2><p>{escape(_lesson(habits))}</p>{_chart(_theme_rows(habits))}</section>
<div class="pair">
<section class="card"><h2>When</h2>{_chart(_phase_rows(habits))}</section>
<section class="card"><h2>Accuracy: {habits.direction}</h2>{_trend(habits)}
<p class="aside">From your first games to your last.</p></section>
</div>
{examples}
<p class="aside">Loss is the win chance that moves gave up against the best ones, in percentage points a game. A mistake
lost at least 1 point. Accuracy is 100% for the best move every time, and 0% for the worst.</p>
</main>"""
    return document(f"{name}: habits", body)


def _chart(rows: list[list[str]]) -> str:
    """A table whose last column, a percentage, is also drawn as a bar."""
    (_, *heading), *body = rows
    bars = [[*row, Markup(f'<i style="width:{row[-1].replace(MISSING, "0")}"></i>')] for row in body]
    return html_table(["", *heading, ""], bars, "shares")


def _trend(habits: HabitFigures) -> str:
    bars = (
        f'<div><div class="bar"><i style="height:{step:.1%}"></i></div><b>{percentage(step)}</b></div>'
        for step in habits.trend
    )
    return f'<div class="bars trend">{"".join(bars)}</div>'


def _card(why: Explanation) -> str:
    theme, state = why.theme or DEEPER, why.state
    caption = f'<b>{theme.capitalize()}</b> <span class="when">as {state.turn}, you rolled {state.roll}</span>'
    played, best = Choice(why.other or PASS, why.win_chance - why.loss), Choice(why.best, why.win_chance)
    return mistake_card(state, played, best, why.text, caption, theme.replace(" ", "-"))
