"""Importing what only an optional extra supplies."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import UrError

_MODULES = {
    "plot": ("matplotlib",),
    "web": ("starlette", "uvicorn", "websockets"),
    "rl": ("gymnasium", "pettingzoo"),
    "openspiel": ("pyspiel",),
}


@contextmanager
def needs_extra(extra: str, user: str) -> Iterator[None]:
    """Where an import in the block finds part of `extra` missing, says that `user` needs it and how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _MODULES[extra]:
            raise
        raise UrError(f'{user} needs {error.name}: pip install "royal-game-of-ur[{extra}]"') from error
