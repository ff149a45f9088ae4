"""How public classes appear to users: in pickles, in tracebacks and in `help()`."""

import re
from collections.abc import Callable
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)


def public(module: str = "ur") -> Callable[[_Class], _Class]:
    """A decorator for a class that users import from `module`.

    The class then goes by that name, so that no pickle or traceback holds the path of a private module. Each field of
    a named tuple takes its docstring from the class's "Attributes" section.
    """

    def publish(kind: _Class) -> _Class:
        kind.__module__ = module
        if fields := getattr(kind, "_fields", ()):
            for _, names, text in re.findall(r"^( *)([\w, ]+) : .*\n((?:\1 .*\n)+)", kind.__doc__ or "", re.MULTILINE):
                for name in set(names.split(", ")).intersection(fields):
                    getattr(kind, name).__doc__ = " ".join(text.split())
        return kind

    return publish
