"""Keys to a sheet's colours and type styles. Only a person can say which rows a key means."""

import re

from holdgraph.runtime.patterns import regex

_COLOUR = (
    r"(red|yellow|green|blue|orange|pink|purple|amber|gr[ae]y(ed)?|highlight(ed|ing)?|shad(ed|ing)|colou?red"
    r"|bold|italics?|underlined|rot|gelb|grün|rouge|jaune|vert|roj[oa]|amarillo|verde|rood|geel)"
)
_THINGS = r"(rows?|lines?|cells?|entries|items?|records?|ones|text|font|fill|highlight\w*|shading|background)"
_LEGEND = regex(
    rf"\b{_COLOUR}( {_THINGS}| boxes)? ?(=|means?\b|indicates?\b|denotes?\b|marks\b|shows\b)"
    rf"|(^|[;:,.(] ?){_COLOUR}( {_THINGS}| boxes)? ?(:|[-–—] )"
    rf"|\b{_COLOUR} (rows?|entries|ones)\b|\b(highlighted|shaded) (boxes|{_THINGS})\b"
    rf"|\b({_THINGS}|boxes|those|anything|marked|shown) (marked |shown )?in {_COLOUR}(?! (folders?|binders?|ink))\b",
    re.I,
)
_COLOUR_FIRST = regex(rf"{_COLOUR}\b", re.I)
# Meanings that neither keep the coloured rows nor set them apart as the only ones that may go.
_IDLE = regex(
    r"\W*((are|is|have|has|been|already|an?|holds?) )*(released|lifted|scanned|digiti[sz]ed|barcoded|relabell?ed"
    r"|reboxed|oversized?|new|required( fields?)?|optional( fields?)?)\W*",
    re.I,
)


def is_legend(text: str) -> bool:
    """Whether the words give a colour or a type style a meaning that could keep a record."""
    if not _LEGEND.search(text):
        return False
    meanings = re.sub(r"^\W*(key|legend|note)\b", "", _LEGEND.sub("\n", text), flags=re.I).split("\n")
    return not all(_IDLE.fullmatch(each) for each in meanings if re.search(r"\w", each))


def explains(text: str, colour: str) -> bool:
    """Whether the words are a key that a person is asked about anyway, or give this colour an idle meaning."""
    return is_legend(text) or any(
        re.search(rf"\b({colour}|highlight|shad|colou?r)", key[0], re.I) for key in _LEGEND.finditer(text)
    )


def after_colour(line: str) -> str:
    """What a row of a key says, where the colour's name has a cell of its own."""
    return line[found.end() :].strip() if (found := _COLOUR_FIRST.match(line)) else ""
