from collections.abc import Callable

from ...rules import Variant

def endless_key(variant: Variant, report: Callable[[], object], report_seconds: float) -> int | None: ...
