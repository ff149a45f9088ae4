"""Forecasts, best responses and exact losses again, by plain iteration over the rules of reference.py."""

import functools

import numpy as np
from reference import Rules


class Chain:
    """Every position that play can reach from `start`, with a row for each roll and an entry for each move."""

    def __init__(self, start):
        self.rules = rules = Rules(start.variant)
        positions, numbers, entries, self.decisions = [rules.position(start)], {rules.position(start): 0}, [], []
        for number, position in enumerate(positions):
            for roll, odds in rules.odds.items() if rules.winner(position) is None else ():
                moves = rules.moves(position, roll)
                self.decisions.append((rules.state(position).with_roll(roll), len(entries)))
                for move, after in moves.items():
                    if after not in numbers:
                        numbers[after] = len(positions)
                        positions.append(after)
                    row = len(self.decisions) - 1
                    entries.append(
                        (number, numbers[after], row, odds, move is None, bool(move and move[2]), len(moves) > 1)
                    )
        columns = map(np.array, zip(*entries, strict=True))
        self.source, self.target, self.row, self.odds, self.passes, self.captures, self.choice = columns
        self.firsts = np.array([first for _, first in self.decisions])
        self.turn = np.array([position.turn for position in positions])[self.source]
        self.ends_turn = np.array([at.turn for at in positions])[self.target] != self.turn
        self.states = [rules.state(position) for position in positions]
        self.light_won = np.array([rules.winner(position) == 0 for position in positions], float)

    def shares(self, light, dark):
        """The chance of each move, given its roll. An agent is a function from a state to a move, or "random"."""
        shares = np.zeros(len(self.source))
        for state, first in self.decisions:
            moves, agent = state.legal_moves(), dark if state.turn.name == "DARK" else light
            if agent == "random" or len(moves) == 1:
                shares[first : first + len(moves)] = 1 / len(moves)
            else:
                shares[first + moves.index(agent(state))] = 1
        return shares

    def mean(self, shares, amounts):
        """From each position, the expected sum of the amounts of the moves to come."""
        weights = self.odds * shares
        return self._settle(lambda sums: np.bincount(self.source, weights * (amounts + sums[self.target]), len(sums)))

    def light_chances(self, shares, free):
        """Light's win chance in each position, where the sides in `free` play their best and the other its `shares`."""
        is_free, sign, firsts = np.isin(self.turn, free), 1 - 2 * self.turn, self.firsts

        def update(chances):
            after = chances[self.target]
            best = sign[firsts] * np.maximum.reduceat(sign * after, firsts)
            by_roll = np.where(is_free[firsts], best, np.add.reduceat(shares * after, firsts))
            return self.light_won + np.bincount(self.source[firsts], self.odds[firsts] * by_roll, len(chances))

        return self._settle(update)

    @functools.cached_property
    def losses(self):
        """What each move gives up against perfect play."""
        values = (1 - 2 * self.turn) * self.light_chances(0, [0, 1])[self.target]
        return np.maximum.reduceat(values, self.firsts)[self.row] - values

    def _settle(self, update):
        values, change = np.zeros(len(self.light_won)), 1
        while change > 1e-11:
            values, before = update(values), values
            change = np.abs(values - before).max()
        return values


chain_from = functools.cache(Chain)
