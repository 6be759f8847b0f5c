"""What a schedule's comments on an item add to its rule."""

import re
from collections.abc import Iterator
from dataclasses import replace

from holdgraph.language.retention.events import tells_of_event
from holdgraph.language.retention.harmless_remarks import is_harmless_remark
from holdgraph.language.retention.item_actions import action_of, asks_for_review, sentences
from holdgraph.language.retention.note_words import speaks_of_keeping
from holdgraph.language.retention.periods import AMOUNT, amounts
from holdgraph.language.retention.reading import plain, read_instruction
from holdgraph.language.retention.rules import (
    Closed,
    Cutoff,
    Event,
    Period,
    Permanent,
    Plus,
    Reading,
    Review,
    Rule,
    UnreadError,
    events_of,
    parts,
    periods_of,
)
from holdgraph.runtime.patterns import regex

_LONGEST = 4000
_LONGEST_START = 8  # words; beyond that, "Following a change in policy ..." is a sentence about something else
_OWN_RULE = "adds a rule of its own; put it in the instruction"
_CAUTION = regex(r"caution:.*?\b(?:must|requires?)\b[^.]*?\b(?:be (?:retained|kept)|same retention)[^.]*")
_ADDED_TO_CODE = regex(r"\b([a-z]{2,3} ?\+ ?[0-9]{1,3})(?![0-9]| ?(?:y|mo|w|da))")
_LENGTH = regex(
    rf"(?<![\w.-])(?<!every )(?<!twice )(?<!once )(?<!times )(?<!last )(?<!past ){AMOUNT}(?<![0-9][ymwdh])(?! ago)"
)
_OUTLASTS = regex(
    r"\b(?:permanently|indefinitely|(?:do not|never) destroy|not (?:to )?be destroyed|permanent (?:if|for|where|when)"
    r"|(?:is|are) permanent$|until (?:the )?age|until .{1,40}? birthday"
    r"|retain(?:s|ed)? (?:pm|permanent)\b|(?:indefinite|permanent) retention|(?:keep|kept|retain|retained) for ?ever)"
    r"|(?:^|: | - )(?:permanent|indefinite)(?: records?)?$|^(?:perm|keep|retain|preserve|dnd|tb[acd])$|^on hold\b"
    r"|\b(?:never|do not|not for) (?:dispos|shred|delet|destruction)"
    r"|\b(?:to|should|must) be (?:preserved|kept|retained)$"
    r"|^(?:extend|keep|retain|preserve)\w* (?:if|where|when)\b(?! (?:needed|useful))"
    r"|^(?:super[sc]eded|replaced) by (?:(?:item|series|schedule) )?\S*[0-9]"
    r"|^(?:keep|retain|or|until|till|to|from)\b.*\bage (?:of )?[0-9]|\baudit\w* first\b|^pending (?:\w+ )?audit"
    r"|(?:\b(?:keep|kept|retain(?:ed)?) (?:to|through)|(?:^|: | - )until) (?:\w+ ){0,3}20[0-9]{2}\b"
    r"|^(?:unless|except)\b(?! (?:for )?(?:duplicate|cop[iy]|draft)"
    r"|(?: \w+){1,2} (?:stated|noted|specified))"
    r"|\b(?:requires?|should be (?:kept|retained)(?: for)?) longer|^(?:subject to|if|years after) audit(?:ed)?$"
    r"|^(?:keep|retain|preserve) (?:(?:all|any|the) )?"
    r"(?:key|important|significant|major|selected|precedent|historic\w*) "
    r"|\b(?:clock|retention|period) (?:does|will) not (?:start|begin|run)|^[a-z ]{4,} \+ ?[0-9]{1,3}$"
    r"|\bwhichever is (?:the )?(?:longer|later|greater)"
    r"|\bif longer\b|\b(?:is|are|must be) (?:kept|retained) (?:for )?longer|\bplus [0-9]{1,3}$"
    r"|^[0-9]{1,3} ?\+ ?[0-9]{1,3}$"
    r"|^(?:then (?:pass|send)|(?:then )?(?:transfer|return)) to "
    r"(?!.*(?:archiv|record|stor|site|nara|shred|waste|dispos|destr|recycl))"
    r"|^(?:then )?transfer to .*\bpersonnel\b|\b(?:should|must|shall) be transferred to (?:the )?(?:\w+ ){1,3}file\b"
    r"|^(?:or |keep |retain )?longer (?:if|where|when|for)\b(?! (?:needed|useful))"
    r"|\baudit\w* (?:\w+ ){0,3}?(?:before|prior to) (?:destr|dispos)"
)
# The item's former period, what its instruction already says, or the copy that another body keeps.
_OF_SOMETHING_ELSE = regex(
    r"\b(?:previously|formerly|(?:changed|reduced|shortened|revised) from|permanently (?:delet|destroy|eras))|^was "
    r"|\binstruction (?:includes|says|states) |\bexceeds the (?:\w+ ){1,2}retention period"
    r"|^(?:the )?(?:original|record copy|master copy)s? (?:is|are) (?:kept|retained|held) .*\bby "
)
_LABEL = regex(r"^(?:note|caution|nb|important) ?: ?")
_KEEPS = regex(
    r"(?<!may )(?<!may be )(?<!can be )\b(?:retain(?:s|ed)?|keeps?|kept|maintain(?:ed)?|hold|held|preserved?|retention"
    rf"|destroy(?:ed)?)\b|^(?=until |provided |not before |{AMOUNT})"
)
_OTHER_CLOCK = regex(
    r"\b(?:until|till|(?<!only )(?:as|so) long as|while"
    r"|(?:life(?:time)?|duration) of|provided (?:that|all|any)|^provided"
    r"|only (?:after|when|once|if)|not before|for (?:a|the) period (?:consistent|of time)"
    r"|(?:years?|months?|days?) (?:after|from|following|past|beyond)"
    r"|(?:runs|starts|begins) (?:from|on|when|after|at))\b"
    r"|^(?:destroy|retain|keep) (?:after|when|once) (?![0-9])"
)
_ADDS = regex(
    rf"(?:^(?:and )?(?:then|plus|\+)\b.*?|\b(?:additional|further|another|extra) ){AMOUNT}"
    rf"|{AMOUNT} (?:more|longer|thereafter|after that)\b"
)
# A note that only names the start: "From date of leaving", "Clock starts when the lease ends".
_NAMES_START = regex(
    r"(?:(?:the )?(?:clock|retention(?: period)?|period) )?"
    r"(?:(?:(?:is )?(?:counted|calculated)|runs|starts|begins) (?:from|on|when|after|at) |after |(?=life of )"
    r"|(?=(?:end|expiry|completion|termination) of |(?:date of )?last (?:action|entry|contact|attendance|payment))"
    r"|(?:trigger|start)(?: event| date)? ?[:=] ?|(?P<code>ac ?= ?)"
    r"|from (?=(?:the )?date of (?!(?:the )?record)|.*birthday)"
    r"|(?P<preposition>from|following|once|when|on|upon|at|post|since) )(?P<start>(?![0-9])[^,]+)"
)
_DEFINES_CODE = regex(r"(?:ac|av|la|us) ?= ?(.+)")
_DATED_CONDITION = regex(r"(?:\w+ed,? (?:or )?)+(?:on or )?before (?:\w+ [0-9]{1,2}, )?[0-9]{4}")
_CONDITION_FIRST = regex(rf"for (?:\w+ ){{1,3}}?(?P<condition>{_DATED_CONDITION.pattern}), (?P<instruction>.+)")
_ADDS_THIS_YEAR = regex(r"(?:plus|\+) ?(?:the )?(current(?: \w+)?(?: year)?)")
_LABELLED_NUMBER = regex(r"(?!(?:boxe|copie|page|file|folder|item|volume)s:)[a-z ]+s: ([0-9]{1,3})")  # "Deeds: 12"
_TRANSFER_TIME = regex(
    r"\btransfer\w* (?:\w+ ){0,2}?to .*?(?:archives?|archivist|cent(?:er|re)|record office) "
    rf"((?:after|when|once|upon|{AMOUNT}).*?)(?: for (?:immediate transfer|permanent) .*)?$"
)
_OF_THE_MANNER = regex(
    r"\b(?:do not|never) (?:dispose of (?:\w+ )?(?:in|with|as) (?:\w+ ){0,2}(?:waste|bins?|trash)\b"
    r"|shred(?=[;,.] recycle))",
    re.IGNORECASE,
)
_NOT_LOCALLY = regex(r"\bdo not destroy (?:\w+ ){0,2}locally\b", re.IGNORECASE)


def remarked(comments: str, rule: Rule) -> Iterator[tuple[Reading, str]]:
    """What each sentence that keeps the records longer, or for someone to see first, comes to, with its words.

    A comment such as "12 years if under seal" keeps some of the records longer and nothing says which, so it raises.
    """
    comments = without_referral(comments)[:_LONGEST]
    if caution := _CAUTION.search(plain(comments)):
        raise UnreadError.about(caution[0], _OWN_RULE)
    for written in sentences(comments):
        if added := _added_by(written, rule):
            yield added


def unaccounted(comments: str, rule: Rule | None, *, are_read: bool = True) -> list[str]:
    """The sentences that neither add to the rule in a way that is understood, nor are known to leave it alone.

    Without `are_read`, the words stand in a column that is no part of the rule, so they can only be harmless.
    The same goes for all words while the rule is not known.
    """
    if len(comments) > _LONGEST:
        return [comments]
    return [
        written
        for written in sentences(without_referral(comments))
        if not is_harmless_remark(written, beside=comments)
        and not (rule and ((are_read and _added_by(written, rule)) or _restates(_LABEL.sub("", plain(written)), rule)))
    ]


def _added_by(written: str, rule: Rule) -> tuple[Reading, str] | None:
    sentence = _LABEL.sub("", plain(written))
    restarted = _restarted(sentence, rule)
    if restarted or (_keeps_longer(sentence, rule) and not _OF_SOMETHING_ELSE.search(sentence)):
        reading = read_instruction(restarted or sentence)
        if isinstance(reading, Permanent | str) or (not restarted and _ADDS.search(sentence)):
            raise UnreadError.about(written, _OWN_RULE)
        return _with_cutoff_of(rule, reading), written
    if action_of(sentence) == "transfer":
        return Permanent(written, True, rule), ""
    return (Review(rule, written), "") if asks_for_review(sentence) else None


def _is_same_start(start: Rule, other: Rule) -> bool:
    """An item's event may have more names than the code by which a comment calls it."""
    return start.names <= other.names if isinstance(start, Event) and isinstance(other, Event) else start == other


def _restates(sentence: str, rule: Rule) -> bool:
    """Whether it spells out the rule's event, or is an instruction that ends no later than the rule."""
    if code := _DEFINES_CODE.fullmatch(sentence):
        return bool(events_of(rule)) and not speaks_of_keeping(re.sub(r"^(?:\w+ )?life of |^as long as ", "", code[1]))
    # A period for some of the records only is as harmless as one for all, if it is no longer.
    instruction, _, condition = sentence.partition(" if ")
    if led := _CONDITION_FIRST.fullmatch(sentence):
        instruction, condition = led["instruction"], led["condition"]
    reading = read_instruction(re.sub(r"^(?:maintain|retain|keep) for (?=[a-z]{2} ?\+)", "", instruction))
    if isinstance(reading, Permanent | Review | str) or (condition and not _DATED_CONDITION.fullmatch(condition)):
        return False
    start, period = (reading.start, reading.period) if isinstance(reading, Plus) else (reading, Period())
    if not isinstance(rule, Plus) or not (start == Closed() or _is_same_start(start, rule.start)):
        return reading == rule
    return period == rule.period or _rough_months(period) < _rough_months(rule.period)


def transfer_times(comments: str) -> Iterator[Reading]:
    """As in "Transfer to the records center 3 years after the final decision"."""
    for sentence in sentences(comments[:_LONGEST]):
        if found := _TRANSFER_TIME.search(plain(sentence)):
            yield read_instruction(f"destroy {found[1]}")


def _restarted(sentence: str, rule: Rule) -> str:
    """The item's period as an instruction that runs from the start that the sentence names, if it adds one."""
    period = max(periods_of(rule), default=None) or "0 days"
    if (year := _ADDS_THIS_YEAR.fullmatch(sentence)) and not any(isinstance(part, Cutoff) for part in parts(rule)):
        return f"{period} after the end of the {year[1].removesuffix(' year')} year"
    found = _NAMES_START.fullmatch(sentence)
    # Where the rule has an event, a code's definition only spells that out.
    if not found or (found["code"] and events_of(rule)) or _LENGTH.search(sentence) or asks_for_review(sentence):
        return ""
    if found["preposition"] and not (tells_of_event(found["start"]) and len(sentence.split()) <= _LONGEST_START):
        return ""
    return f"{period} after {found['start']}"


def without_referral(comments: str) -> str:
    """Beside a call for review, "do not destroy these locally" only says who does the destroying.

    So "do not dispose of in ordinary waste" only says how it is done.
    """
    comments = _OF_THE_MANNER.sub("", " ".join(comments.split()))
    referred = _NOT_LOCALLY.search(comments) and any(map(asks_for_review, sentences(comments)))
    return _NOT_LOCALLY.sub("", comments) if referred else comments


def _with_cutoff_of(rule: Rule, reading: Rule | Review) -> Rule | Review:
    """Beside "CE+5", "5 years after the case closes" may only name the event, and leave the cutoff in force."""
    if not (isinstance(rule, Plus) and isinstance(rule.start, Cutoff) and isinstance(reading, Plus)):
        return reading
    restates = reading.period == rule.period and not isinstance(reading.start, Cutoff)
    return replace(reading, start=replace(rule.start, start=reading.start)) if restates else reading


def _keeps_longer(sentence: str, rule: Rule) -> bool:
    longest = max(map(_rough_months, periods_of(rule)), default=0)
    lengths = _LENGTH.findall(_ADDED_TO_CODE.sub(r"\1 years", sentence))
    months = max((_rough_months(period) for length in lengths for period, _ in amounts(length)), default=0)
    if number := _LABELLED_NUMBER.fullmatch(sentence):
        months = 12 * int(number[1])
    if months > longest or _OUTLASTS.search(sentence) or _ADDS.search(sentence):
        return True
    if not _KEEPS.search(sentence):
        return False
    # A period that is no longer can still end later, if it starts later.
    from_event = re.search(r"\b(?:ac|us|la) ?\+", sentence) and not events_of(rule)
    from_cutoff = re.search(r"\b[cf][ey] ?\+|\b(?:fiscal|calendar) years\b", sentence) and months == longest
    is_cut_off = any(isinstance(part, Cutoff) for part in parts(rule))
    return bool(_OTHER_CLOCK.search(sentence) or from_event or (from_cutoff and not is_cut_off))


def _rough_months(period: Period) -> int:
    """So that 7 years and 2555 days are the same length."""
    return period.months + round(period.days * 12 / 365)
