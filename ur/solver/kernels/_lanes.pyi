from ...rules import Variant

class Lanes:
    def __init__(self, variant: Variant) -> None: ...
