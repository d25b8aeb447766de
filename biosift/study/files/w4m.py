"""W4M's names and units: mz, rt in seconds, sampleType, batch and injectionOrder."""

import re
from decimal import Decimal

from biosift.core.errors import quote
from biosift.core.naming import named
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files.facts import Facts
from biosift.study.files.words import BATCH, CLASS, MZ, ORDER, RT, SAMPLE_TYPE, Words, plain
from biosift.study.samples import BLANK, POOL, SAMPLE, kind_of

NOW_SECONDS = ", and its minutes are now seconds"


def for_features(facts: Facts, rt_unit: str) -> tuple[Facts, list[str]]:
    """The facts, and a note on each change. `rt_unit` may be 'auto'."""
    facts, notes = list(facts), []
    for w4m, words in (("mz", MZ), ("rt", RT)):
        if (at := _column(facts, w4m, words, is_number=True)) is None:
            continue
        name, cells = facts[at]
        cells = [tidy(cell).replace(",", ".") for cell in cells]
        unit = _unit(name) if rt_unit == "auto" else rt_unit
        remark = ""
        if w4m == "rt" and unit == "minutes":
            cells = [c if c in MISSING else f"{(Decimal(c) * 60).normalize():f}" for c in cells]
            remark = NOW_SECONDS
        elif w4m == "rt" and not unit and max(map(float, set(cells) - {*MISSING})) < 60:
            remark = f", in seconds. If it holds minutes, say so with {named('rt_unit')}"
        if name != w4m or remark:
            notes.append(f"{quote(name)} is W4M's '{w4m}'{remark}.")
        facts[at] = (w4m, cells)
    return facts, notes


def for_samples(facts: Facts) -> tuple[Facts, list[str]]:
    facts, notes = list(facts), []
    for w4m, words in (("batch", BATCH), ("injectionOrder", ORDER)):
        at = _column(facts, w4m, words, is_number=w4m != "batch")
        if at is not None and facts[at][0] != w4m:
            notes.append(f"{quote(facts[at][0])} is W4M's '{w4m}'.")
            facts[at] = (w4m, facts[at][1])
    names = [tidy(name) for name, _ in facts]
    typed = sorted(SAMPLE_TYPE.find(names), key=lambda at: names[at] != "sampleType")
    for at in typed + CLASS.find(names):
        types = list(map(_type, facts[at][1]))
        if {POOL, BLANK} & {*types} or {*map(plain, facts[at][1])} == {SAMPLE}:
            if names[at] == "sampleType" and [*map(tidy, facts[at][1])] == types:
                break
            facts = [("sampleType_old" if n == "sampleType" else n, cells) for n, cells in facts]
            notes.append(f"W4M's 'sampleType' follows from {quote(facts[at][0])}.")
            return [*facts, ("sampleType", types)], notes
    return facts, notes


def _column(facts: Facts, w4m: str, words: Words, *, is_number: bool) -> int | None:
    """The column that has W4M's name already, or else the first that means the same."""
    names = [tidy(name) for name, _ in facts]
    for at in [names.index(w4m)] if w4m in names else words.find(names):
        if names[at] == "rtmin":  # xcms's least retention time, and no unit.
            continue
        cells = set(map(tidy, facts[at][1])).difference(MISSING)
        if cells and not (is_number and as_numbers(list(cells)) is None):
            return at
    return None


def _unit(name: str) -> str:
    if re.search(r"min(ute)?s?$", plain(name)):
        return "minutes"
    return "seconds" if re.search(r"(s|sec|second|rtmed)$", plain(name)) else ""


def _type(cell: str) -> str:
    kind = kind_of(cell)
    if kind == SAMPLE and re.match("standard|std|calibra", plain(cell)):
        return "standard"
    return POOL if plain(cell).startswith("qclevel") else kind
