"""A note for each guess that could change a column's numbers."""

from collections.abc import Iterator

from explorer.messages import Message, joined, say, say_count
from explorer.tables.note import Lines, Note, Offer, noted, offer_kind, offer_way, quoted
from explorer.tables.options import ColumnSpec, Kind, Way
from explorer.tables.values.column_spec import Asked, Conventions
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.forms import Sign
from explorer.tables.values.gatherer import Gatherer
from explorer.tables.values.suffixes import could_scale


def unread_notes(name: str, gatherer: Gatherer) -> Iterator[Note]:
    if not (gatherer.strays.count or gatherer.limits.count):
        return
    strays, as_text = gatherer.strays, offer_kind(name, Kind.TEXT)
    values = {"name": name, "texts": quoted(strays.texts), "lines": strays.listed}
    if strays.count and gatherer.spec.kind is Kind.DATE:
        message = say_count(
            "“{name}” has {count} cell that is not a date, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not dates, read as missing: "
            "{texts} on lines {lines}.",
            strays.count,
            **values,
        )
        yield noted(message, as_text, name, strays.listed)
    elif strays.count:
        message = say_count(
            "“{name}” has {count} cell that is not a number like the rest, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not numbers like the rest, read as missing: "
            "{texts} on lines {lines}.",
            strays.count,
            **values,
        )
        yield noted(message, as_text, name, strays.listed)
    if gatherer.limits.count and not gatherer.spec.limits:
        remedy = say(
            "Such values were read as missing, which can bias a fit. The limits can stand in "
            "for them."
        )
        message = joined(about_limits(name, gatherer.limits), remedy)
        yield noted(message, use_limits(name), name, gatherer.limits.listed)


def about_limits(name: str, limits: Lines) -> Message:
    return say_count(
        "“{name}” has {count} value that gives only a limit: {texts} on line {lines}.",
        "“{name}” has {count} values that give only a limit: {texts} on lines {lines}.",
        limits.count,
        name=name,
        texts=quoted(limits.texts),
        lines=limits.listed,
    )


def use_limits(name: str) -> Offer:
    return offer_way(say("Use the limits as values"), name, Way.LIMITS)


def mark_notes(
    name: str, spec: ColumnSpec, evidence: Evidence, file: Conventions
) -> Iterator[Note]:
    # One mistyped 2,5 must not quietly turn a column of 1.234 into thousands.
    agreed = evidence.marks.total() > 1 or spec.mark == file.mark == "."
    if evidence.mark and agreed and not min(evidence.marks["."], evidence.marks[","]):
        return
    other = Way.COMMA if spec.mark == "." else Way.POINT
    for mark, example in evidence.ambiguous.items():
        if mark != spec.mark:
            message = say(
                "In “{name}”, the mark in numbers such as {example} was read as separating "
                "thousands. If they are decimals, set the decimal mark.",
                name=name,
                example=example,
            )
            yield noted(message, offer_way(say("Read as decimals"), name, other), name)
        elif not file.mark_is_sure and not evidence.mark:
            message = say(
                "In “{name}”, numbers such as {example} were read as decimals. "
                "If the mark separates thousands, set the decimal mark.",
                name=name,
                example=example,
            )
            yield noted(message, offer_way(say("Read as thousands"), name, other), name)


def notation_notes(asked: Asked, gatherer: Gatherer, evidence: Evidence) -> Iterator[Note]:
    """All that was dropped from the cells, or applied to them."""
    name, spec, marked = asked.name, gatherer.spec, gatherer.marked
    if len(symbols := tuple(symbol for symbol in evidence.symbols if symbol)) > 1:
        message = say(
            "“{name}” mixes {symbols}. The amounts were read as they are, not converted.",
            name=name,
            symbols=symbols,
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name)
    yield from _percent_notes(asked, spec, evidence)
    yield from _suffix_notes(name, spec, evidence)
    yield from _duration_notes(name, spec, evidence)
    if marked.count:
        message = say_count(
            "“{name}” has {count} number with a footnote mark or remark, read without it: "
            "{texts} on line {lines}.",
            "“{name}” has {count} numbers with a footnote mark or remark, read without it: "
            "{texts} on lines {lines}.",
            marked.count,
            name=name,
            texts=quoted(marked.texts[:3]),
            lines=marked.listed,
        )
        other = offer_way(say("Read as missing"), name, Way.MARKED_MISSING)
        yield noted(message, other, name, marked.listed)
    yield from _dash_notes(name, spec, evidence)


def _percent_notes(asked: Asked, spec: ColumnSpec, evidence: Evidence) -> Iterator[Note]:
    name, bare = asked.name, evidence.numbers - evidence.symbols.total() + evidence.symbols[""]
    if spec.percent == "points":
        message = say("Percentages in “{name}” were read as points: 12% is 12.", name=name)
        other = offer_way(say("Read 12% as 0.12"), name, Way.FRACTION)
    elif spec.percent and (bare or not evidence.fractions):
        message = say("Percentages in “{name}” were read as fractions: 12% is 0.12.", name=name)
        other = offer_way(say("Read 12% as 12"), name, Way.POINTS)
    else:
        return
    if bare:
        unsigned = say_count(
            "{count} cell has no % sign, and was read as it stands.",
            "{count} cells have no % sign, and were read as they stand.",
            bare,
        )
        message = joined(message, unsigned)
    yield noted(message, other, name)


def _suffix_notes(name: str, spec: ColumnSpec, evidence: Evidence) -> Iterator[Note]:
    if spec.unit and evidence.units[spec.unit]:
        message = say("The unit “{unit}” in “{name}” was ignored.", unit=spec.unit, name=name)
        if bare := evidence.units[""]:
            without = say_count(
                "{count} cell has no unit, and was taken to be in the same.",
                "{count} cells have no unit, and were taken to be in the same.",
                bare,
            )
            message = joined(message, without)
        other = offer_kind(name, Kind.TEXT)
        if could_scale(spec.unit):
            other = offer_way(say("Apply the suffix"), name, Way.SUFFIX_APPLIED)
        yield noted(message, other, name)
    factors = {suffix: by for suffix, by in spec.factors.items() if suffix in evidence.examples}
    if spec.clock or not factors:
        return
    other = offer_way(say("Ignore the suffix"), name, Way.SUFFIX_IGNORED)
    if any(abs(factor) != 1 for factor in factors.values()):
        meanings = tuple(
            say(
                "× {factor} as in {example}",
                factor=int(by) if by >= 1 else by,
                example=evidence.examples[suffix],
            )
            for suffix, by in sorted(factors.items(), key=lambda item: item[1])
        )
        message = say(
            "The suffixes in “{name}” were read as magnitudes: {meanings}.",
            name=name,
            meanings=meanings,
        )
    else:
        message = say(
            "The letters in “{name}”, as in {example}, were read as hemispheres: south and west "
            "are negative.",
            name=name,
            example=evidence.examples[min(factors, key=factors.__getitem__)],
        )
    yield noted(message, other if len(factors) == 1 else offer_kind(name, Kind.TEXT), name)


def _duration_notes(name: str, spec: ColumnSpec, evidence: Evidence) -> Iterator[Note]:
    if not spec.clock or not evidence.durations:
        return
    message = say(
        "“{name}” has durations or times such as {example}, read as seconds.",
        name=name,
        example=evidence.duration,
    )
    other, example = offer_kind(name, Kind.TEXT), evidence.open_clock
    if example and spec.clock == "h:mm":
        message = joined(message, say("{example} is hours and minutes.", example=example))
        other = offer_way(say("Read as minutes and seconds"), name, Way.MINUTES)
    elif example:
        message = joined(message, say("{example} is minutes and seconds.", example=example))
        other = offer_way(say("Read as hours and minutes"), name, Way.HOURS)
    yield noted(message, other, name)


def _dash_notes(name: str, spec: ColumnSpec, evidence: Evidence) -> Iterator[Note]:
    dashes = evidence.signs[Sign.DASH]
    if zeros := evidence.signs[Sign.ZERO] + (dashes if spec.dash_is_zero else 0):
        message = say_count(
            "“{name}” has {count} dash, read as 0 as in accounts.",
            "“{name}” has {count} dashes, read as 0 as in accounts.",
            zeros,
            name=name,
        )
        other = offer_way(say("Read as missing"), name, Way.DASH_MISSING)
        yield noted(message, other, name)
    if dashes and not spec.dash_is_zero:
        message = say_count(
            "“{name}” has {count} dash, read as missing and not as 0.",
            "“{name}” has {count} dashes, read as missing and not as 0.",
            dashes,
            name=name,
        )
        yield noted(message, offer_way(say("Read as 0"), name, Way.DASH_ZERO), name)
