"""What the classic and the learned evaluator have in common."""

from ..variant import Variant
from ._judge import Judge


class Compilable:
    """An evaluator that runs inside the compiled search."""

    __slots__ = ()

    def _judge(self, variant: Variant) -> Judge:
        """This evaluator made ready for `variant`."""
        raise NotImplementedError
