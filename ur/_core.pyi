from .rules import Variant

def has_x86_64_v3() -> bool: ...

class CompiledRules:
    def __init__(
        self, variant: Variant, light_tiles: tuple[str, ...], dark_tiles: tuple[str, ...], odds: tuple[int, ...]
    ) -> None: ...
    @property
    def variant(self) -> Variant: ...
