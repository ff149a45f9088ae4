"""Dice that two players throw together, by commitment and reveal. The board's page computes the same.

Records made this way are stored by users, so none of the hashed texts may ever change within a `SCHEME`.
"""

import bisect
import hashlib
import itertools
import re
from dataclasses import dataclass, field

from ..errors import UrError
from ..rules import DARK, LIGHT, Move, Side, State, Variant

SCHEME = "commit-reveal 1"
SCHEME_TAG = "FairDice"
GAME_TAG = "GameId"
DIGEST = re.compile("[0-9a-f]{64}")

_ABSENT = "-"


def digest(*words: object) -> str:
    """SHA-256 of the words with single spaces between them, in hexadecimal."""
    return hashlib.sha256(" ".join(map(str, words)).encode(errors="replace")).hexdigest()


def first_link(game_id: str, start: State) -> str:
    """The digest that stands for a game before its first ply."""
    return digest("ur-dice-1", game_id, start.notation())


def next_link(link: str, roll: int | None, move: Move) -> str:
    """The digest that stands for the game after one more ply."""
    return digest("ply", link, roll, move)


def commitment(link: str, side: Side, secret: str) -> str:
    """What binds `side` to `secret` at this point of this game."""
    return digest("commit", link, side, secret)


def tips(variant: Variant, randomness: str) -> list[bool]:
    """Which dice show a marked tip: the low bits of a digest's first byte. Empty for dice that have no tips."""
    return [bool(int(randomness[:2], 16) >> die & 1) for die in range(len(variant._roll_by_tips) - 1)]


def roll_of(variant: Variant, randomness: str) -> int:
    """What the tips count. For other dice, each roll in turn takes its share of the 2**256 digests."""
    if variant._roll_by_tips:
        return variant._roll_by_tips[sum(tips(variant, randomness))]
    bounds = list(itertools.accumulate(variant._odds))
    return bisect.bisect(bounds, int(randomness, 16) * bounds[-1] >> 256)


@dataclass
class Throw:
    """The commitments and secrets of one roll, as far as they have been sent."""

    commitments: dict[Side, str] = field(default_factory=dict)
    secrets: dict[Side, str] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return len(self.secrets) == len(Side)

    def liar(self, link: str) -> Side | None:
        """A side whose secret is not the one that it committed to."""
        for side, secret in self.secrets.items():
            if commitment(link, side, secret) != self.commitments.get(side):
                return side
        return None

    def roll(self, variant: Variant, link: str) -> int:
        return roll_of(variant, digest("dice", link, self.secrets[LIGHT], self.secrets[DARK]))

    def note(self) -> str:
        """As a record's note: light's commitment and secret, then dark's."""
        return " ".join(sent.get(side, _ABSENT) for side in Side for sent in (self.commitments, self.secrets))

    @staticmethod
    def from_note(note: str) -> "Throw":
        """The throw at the start of `note`. A player's own remarks may follow it."""
        words = note.lower().split()[:4]
        if len(words) < 4 or not all(word == _ABSENT or DIGEST.fullmatch(word) for word in words):
            raise UrError("its note does not hold two commitments and two secrets of 64 hexadecimal digits")
        commitments, secrets = (
            {side: word for side, word in zip(Side, words[at::2], strict=True) if word != _ABSENT} for at in (0, 1)
        )
        return Throw(commitments, secrets)
