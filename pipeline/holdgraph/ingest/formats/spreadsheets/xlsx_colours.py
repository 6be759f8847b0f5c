"""The colours of an XLSX workbook's cell styles, which may be given outright, by a theme or by a palette."""

from colorsys import hls_to_rgb, rgb_to_hls

from xlrd.formatting import excel_default_palette_b8

from holdgraph.ingest.formats.archives import Archive, Element, attributes, local_name
from holdgraph.ingest.formats.spreadsheets.colours import RGB, Colour, from_hex, marking

_THEME_ORDER = "lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink"
_PALETTE = *excel_default_palette_b8[:8], *excel_default_palette_b8


def style_colours(archive: Archive, book: str, styles: Element) -> dict[str, tuple[Colour, ...]]:
    """By the number of each style that could mark a cell out."""
    themes = (archive.xml(member) for member in archive.linked(book, "theme") if member in archive)
    scheme = {local_name(each): each for theme in themes for each in theme.iterfind(".//{*}clrScheme/*")}
    own = [from_hex(each.get("rgb")) for each in styles.iterfind("{*}colors/{*}indexedColors/*")]
    numbered = {("indexed", str(at)): each for at, each in enumerate(own or _PALETTE)}
    for at, name in enumerate(_THEME_ORDER):
        if name in scheme:
            numbered["theme", str(at)] = from_hex(attributes(scheme[name].find("{*}srgbClr")).get("val"))

    def shade(element: Element | None) -> RGB | None:
        said = attributes(element)
        found = next((numbered[each] for each in said.items() if each in numbered), from_hex(said.get("rgb")))
        return found and _tinted(found, float(said.get("tint", 0)))

    fills = {str(at): marking(shade(_paint(each))) for at, each in enumerate(styles.iterfind("{*}fills/*"))}
    fonts = {
        str(at): marking(shade(each.find("{*}color")), of_letters=True)
        for at, each in enumerate(styles.iterfind("{*}fonts/*"))
    }
    return {
        str(at): colours
        for at, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (colours := fills.get(style.get("fillId"), ()) + fonts.get(style.get("fontId"), ()))
    }


def _paint(fill: Element) -> Element | None:
    pattern = attributes(fill.find("{*}patternFill")).get("patternType", "none")
    return fill.find("{*}gradientFill/{*}stop/{*}color" if pattern == "none" else "{*}patternFill/{*}fgColor")


def _tinted(shade: RGB, tint: float) -> RGB:
    """A tint moves the lightness that share of the way to white or, if it is negative, to black."""
    hue, light, saturation = rgb_to_hls(*(part / 255 for part in shade))
    light += tint * (light if tint < 0 else 1 - light)
    red, green, blue = (round(part * 255) for part in hls_to_rgb(hue, light, saturation))
    return red, green, blue
