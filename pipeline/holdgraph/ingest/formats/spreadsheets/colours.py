"""Which colours of a cell could mark it out, and what a person would call them."""

from colorsys import rgb_to_hsv
from typing import NamedTuple

RGB = tuple[int, int, int]

# Each with the hue, in degrees, at which the next begins.
_HUES = (("red", 18), ("orange", 42), ("yellow", 70), ("green", 170), ("blue", 260), ("purple", 320), ("red", 361))
_WARM = "red", "orange", "yellow"
_TINGED, _STRONG, _DARK = 0.08, 0.3, 0.4


class Colour(NamedTuple):
    name: str
    shade: RGB
    of_letters: bool
    pale: bool


def marking(shade: RGB | None, *, of_letters: bool = False) -> tuple[Colour, ...]:
    """The colour, unless it only decorates, as greys, pale cool fills and the blue letters of a link do."""
    if shade is None:
        return ()
    hue, saturation, brightness = rgb_to_hsv(*(part / 255 for part in shade))
    name, pale = next(name for name, end in _HUES if hue * 360 < end), saturation < _STRONG
    stands_out = saturation >= _TINGED if name in _WARM else not (pale or of_letters)
    return (Colour(name, shade, of_letters, pale),) if stands_out and brightness >= _DARK else ()


def from_hex(code: str | None) -> RGB | None:
    """Of `#RRGGBB` or `AARRGGBB`. None for a word such as "transparent"."""
    try:
        red, green, blue = bytes.fromhex((code or "")[-6:])
    except ValueError:
        return None
    return red, green, blue
