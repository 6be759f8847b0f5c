"""Translates XPath's regular expressions into the syntax that Oxigraph and the `regex` package share.

Published shapes also use what XPath lacks, such as `\\b`, `\\u00e9` and look-around. These pass through.
"""

import re
from functools import lru_cache

_NAME_START = (
    r":A-Z_a-z\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F"
    r"\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\U00010000-\U000EFFFF"
)
_SETS = {
    "s": r" \t\n\r",
    "w": r"\p{L}\p{M}\p{N}\p{S}",  # so not "_", which is punctuation
    "i": _NAME_START,
    "c": _NAME_START + r"\-.0-9\u00B7\u0300-\u036F\u203F\u2040",
}
# Patterns written for UTF-16 name these, but no text holds one, and Oxigraph refuses them.
_SURROGATES, _NOTHING = range(0xD800, 0xE000), r"[a&&b]"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v"}
_CODE_POINT = re.compile(r"x\{([0-9A-Fa-f]{1,6})\}|x([0-9A-Fa-f]{2})|u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})")
_PROPERTY = re.compile(r"[pP](?:\{[^{}]+\}|[A-Z])")
_COUNT = re.compile(r"\{(?:[0-9]+,?|[0-9]*,[0-9]+)\}")
_POSIX_CLASS = re.compile(r"\[:\^?[a-z]+:\]")
_INLINE_FLAGS = re.compile(r"\(\?([a-z]+)[-:)]")
_CAPTURE = re.compile(r"\((?!\?)|\(\?P?<\w")
# What both syntaxes write alike. Most of a long pattern is this, so it is taken in one step.
_UNCHANGED = re.compile(r"(?:[A-Za-z0-9()|*+?/,;=@%!']|\[(?:[A-Za-z0-9](?:-[A-Za-z0-9])?)+\])+(?<![(?P])")
_CLASS_OR_SPACE = re.compile(r"(\\[^ \t\n\r]|\[(?:\\.|[^\]\\])*\]+)|[ \t\n\r]", re.DOTALL)
_IN_REPLACEMENT = re.compile(r"\$([0-9]+)|\\([\\$])|(.)", re.DOTALL)


@lru_cache(maxsize=1024)
def translated(pattern: str, flags: str) -> str:
    """With the flags written in. Raises ValueError for some malformed patterns, and leaves the rest to the engine."""
    if not set(flags) <= set("smixq"):
        raise ValueError("unknown flag")
    if "q" in flags:
        body = "".join(map(_exactly, pattern))
    else:
        if "x" in flags:
            pattern = _CLASS_OR_SPACE.sub(lambda found: found[1] or "", pattern)
        body = _Translator(pattern, flags).whole()
    modes = "".join(mode for mode in "ims" if mode in flags)
    return f"(?{modes}){body}" if modes else body


def replacement_parts(replacement: str, pattern: str, flags: str) -> list[str | int]:
    """The text and the group numbers of REPLACE's third argument."""
    if "q" in flags:
        return [replacement]
    translator = _Translator(pattern, flags)
    translator.whole()
    parts: list[str | int] = []
    for digits, escaped, plain in _IN_REPLACEMENT.findall(replacement):
        if digits:
            number, rest = _group_number(digits, translator.groups)
            parts += [number, rest] if number <= translator.groups else [rest]
        else:
            parts.append(escaped or plain)
    return parts


def _group_number(digits: str, groups: int) -> tuple[int, str]:
    """A further digit belongs to the number only if there are that many groups."""
    length = 1
    while length < len(digits) and int(digits[: length + 1]) <= groups:
        length += 1
    return int(digits[:length]), digits[length:]


def _exactly(character: str) -> str:
    if ord(character) in _SURROGATES:
        return _NOTHING
    return character if character.isalnum() else f"\\U{ord(character):08X}"


def _range(first: str, last: str) -> str:
    low = chr(_SURROGATES.stop) if ord(first) in _SURROGATES else first
    high = chr(_SURROGATES.start - 1) if ord(last) in _SURROGATES else last
    return _NOTHING if first <= last and low > high else f"{_exactly(low)}-{_exactly(high)}"


class _Translator:
    def __init__(self, pattern: str, flags: str) -> None:
        self.pattern, self.position, self.groups = pattern, 0, 0
        self.flags = flags + "".join(_INLINE_FLAGS.findall(pattern))

    def take(self) -> str:
        if self.position >= len(self.pattern):
            raise ValueError("the pattern ends too early")
        self.position += 1
        return self.pattern[self.position - 1]

    def accept(self, text: str) -> bool:
        found = self.pattern.startswith(text, self.position)
        self.position += len(text) * found
        return found

    def match(self, form: re.Pattern[str]) -> re.Match[str] | None:
        found = form.match(self.pattern, self.position)
        self.position = found.end() if found else self.position
        return found

    def whole(self) -> str:
        parts = []
        while self.position < len(self.pattern):
            parts.append(self.part())
        return "".join(parts)

    def part(self) -> str:
        if same := self.match(_UNCHANGED):
            self.groups += len(_CAPTURE.findall(same[0]))
            return same[0]
        if count := self.match(_COUNT):
            return count[0].replace("{,", "{0,")
        self.groups += bool(_CAPTURE.match(self.pattern, self.position))
        match character := self.take():
            case ".":
                return "." if "s" in self.flags else r"[^\n\r]"
            case "$":
                return "$" if "m" in self.flags else r"\z"
            case "[":
                return self.character_class()
            case "{" | "}" | "]":
                return _exactly(character)
            case "\\":
                return self.escape_outside_a_class()
        return character

    def escape_outside_a_class(self) -> str:
        if digits := re.match("[1-9][0-9]*", self.pattern[self.position :]):
            number, rest = _group_number(digits[0], self.groups)
            self.position += len(digits[0]) - len(rest)
            return rf"(?({number})\g<{number}>)"  # a group that took no part matches the empty string
        if self.accept("Q"):
            quoted, end, _ = self.pattern[self.position :].partition(r"\E")
            self.position += len(quoted + end)
            return "".join(map(_exactly, quoted))
        escaped = self.escape()
        if len(escaped) == 1:
            return _exactly(escaped)
        # A category means the same under the flag `i`.
        return f"(?-i:{escaped})" if "i" in self.flags and escaped[:2] in (r"\p", r"\P") else escaped

    def escape(self) -> str:
        """One character, or else the syntax for a set of them."""
        if code := self.match(_CODE_POINT):
            number = int(next(filter(None, code.groups())), 16)
            if number > 0x10FFFF:
                raise ValueError("no such character")
            return chr(number)
        if named := self.match(_PROPERTY):
            block = named[0][4:-1] if named[0].startswith("{Is", 1) else ""
            return rf"\{named[0][0]}{{Block={block}}}" if block and _is_block(block) else "\\" + named[0]
        letter = self.take()
        if letter.isascii() and letter.lower() in _SETS:
            return f"[{'^' * letter.isupper()}{_SETS[letter.lower()]}]"
        return _CONTROLS.get(letter) or ("\\" + letter if letter.isascii() and letter.isalnum() else letter)

    def character_class(self) -> str:
        opening, members = "[^" if self.accept("^") else "[", ""
        while not (members and self.accept("]")):
            # The second is Java's intersection.
            operator = members and ("--" if self.accept("-[") else "&&" if self.accept("&&[") else "")
            if operator:
                other = self.character_class()
                if not self.accept("]"):
                    raise ValueError("a subtraction must end its class")
                return f"[{opening}{members}]{operator}{other}]"
            members += self.member()
        return f"{opening}{members}]"

    def member(self) -> str:
        if posix := self.match(_POSIX_CLASS):
            return posix[0]
        first = self.escape() if self.accept("\\") else self.take()
        if len(first) > 1:
            return first
        if self.pattern.startswith(("-]", "-[", "--["), self.position) or not self.accept("-"):
            return _exactly(first)
        last = self.escape() if self.accept("\\") else self.take()
        return _range(first, last) if len(last) == 1 else _exactly(first) + _exactly("-") + last


def _is_block(name: str) -> bool:
    """If not, it may be a script or a property, which Java writes with the same `Is`."""
    import regex

    try:
        regex.compile(rf"\p{{Block={name}}}")
    except regex.error:
        return False
    return True
