from ....rules import Variant
from ..general.kernel import GeneralKernel

class BlockKernel(GeneralKernel):  # The two have one interface.
    def __init__(self, variant: Variant, double: bool, build: str | None = None) -> None: ...
