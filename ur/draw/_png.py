"""The board as a PNG file."""

import struct
import zlib
from collections.abc import Iterable, Sequence

from ..display.notebook import Png
from ..rules import Move, Side, State, Variant
from .layout import Arrow, checked_arrows, position


def png_board(
    variant: State | Variant | str,
    light: Sequence[int | str] | None = None,
    dark: Sequence[int | str] | None = None,
    *,
    arrows: Iterable[Arrow | Move] = (),
    numbers: Side | str | None = None,
) -> bytes:
    """The board as the bytes of a PNG picture, with dots for the roll. A notebook shows it.

    Parameters
    ----------
    variant, light, dark, arrows, numbers
        As for `svg_board`, except that an arrow's colour must be written as `#rrggbb`.

    Examples
    --------
    >>> ur.draw.png_board(ur.State(light=[2], dark=[5], roll=3))
    <a PNG of ... bytes>
    """
    from .pixels import picture  # Printing a board need not load NumPy.

    state = position(variant, light, dark)
    image = picture(state, checked_arrows(arrows, variant), numbers)
    height, width, _ = image.shape
    lines = b"".join(b"\0" + line.tobytes() for line in image)  # Each begins with its filter, which is none.
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)  # Eight bits each of red, green and blue.
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return Png(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
