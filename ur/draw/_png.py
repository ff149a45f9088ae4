"""The board as a PNG file."""

import struct
import zlib
from collections.abc import Iterable, Sequence

from ..display.notebook import Png
from ..rules import Move, Side, State, Variant
from .layout import Arrow, checked_arrows, position


def png_board(
    variant: State | Variant | str,
    light: Sequence[int] | None = None,
    dark: Sequence[int] | None = None,
    *,
    arrows: Iterable[Arrow | Move] = (),
    numbers: Side | str | None = None,
) -> bytes:
    """As `svg_board`, but as the bytes of a PNG, with dots for the roll. An arrow's colour is written as `#rrggbb`."""
    from .pixels import picture  # Printing a board need not load NumPy.

    state = position(variant, light, dark)
    image = picture(state, checked_arrows(arrows, variant), numbers)
    height, width, _ = image.shape
    lines = b"".join(b"\0" + line.tobytes() for line in image)  # Each begins with its filter, which is none.
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)  # Eight bits each of red, green and blue.
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return Png(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
