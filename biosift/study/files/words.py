"""What the name of a row or a column says about its content."""

import re
from collections.abc import Iterable

from biosift.study.tables import unwrapped


def plain(name: str) -> str:
    """Letters and digits only: 'RT [min]' is 'rtmin'."""
    return re.sub(r"[\W_]", "", unwrapped(name))


class Words:
    """A pattern for whole plain names."""

    def __init__(self, *patterns: str) -> None:
        self.pattern = re.compile("|".join(patterns))

    def __contains__(self, name: str) -> bool:
        return bool(self.pattern.fullmatch(plain(name)))

    def find(self, names: Iterable[str]) -> list[int]:
        return [at for at, name in enumerate(names) if name in self]


_SAMPLE = "sample|subject|patient|participant|individual|animal|mouse|donor"
_FEATURE = "variable|feature|peak|ion|compound|metabolite|analyte|protein|gene|probe|lipid"
_MZ = "(row|average|avg|precursor|reference)?m(over)?z(med|quant)?|(exp)?masstocharge|quantmass"
_RT = "(row|average|avg)?(rt|ret(ention)?time)(med)?(in)?(min(ute)?|sec(ond)?)?s?"
_BATCH = "(analytical|correction)?batch(id|no|number)?"
_ORDER = "(injection|inj|run|acquisition|analytical)order"
_CLASS = "(sample)?(class|group|label|condition|treatment|phenotype|diagnosis|disease|status)(e?s)?"
_CLINICAL = "age(y|yr|year)?s?|sex|gender|bmi|(body)?weight(kg|g)?|height(cm)?|smok(er|ing)"
_REMARK = "(remark|comment|note|observation)s?"
_SUMMARY = (
    "(grand|row|column)?(total|sum|mean|average|avg|median|sd|stdev|std|stddev|sem|cv|rsd)"
    "(area|intensity|signal)?|tic|count|minimum|maximum"
)

ID = Words(
    f"({_SAMPLE}|{_FEATURE}|data|row)s?(metadata|matrix|names?|ids?|identifier|code)",
    "samples?|variables?|features?|ions?|data|rows?|metadata|matrix|names?|ids?|file(name)?",
)
NAME = Words(f"({_SAMPLE}|{_FEATURE}|chemical|biochemical)s?(name|symbol)?|accession|.+id")
NUMBERING = Words(r"|x\d?|\d|unnamed\d+|no|nr|n|number|idx|index|row(no|number)?")
MZ, RT, BATCH, ORDER, CLASS = map(Words, (_MZ, _RT, _BATCH, _ORDER, _CLASS))
REMARK, SUMMARY = Words(_REMARK), Words(_SUMMARY)
ASIDE = Words(_REMARK, _SUMMARY)  # May be of samples or of features, and stand anywhere.
CLINICAL = Words(_CLINICAL)
SAMPLE_TYPE = Words("(sample|file|injection)?type|qc")
FACT = Words(
    *(_MZ, _RT, _BATCH, _ORDER, _CLASS, _CLINICAL, _REMARK, _SUMMARY),
    f"({_SAMPLE}|{_FEATURE}|row|pubchem|kegg|hmdb|chebi)s?(c?id|idx|no|number|type|code)|id|idx",
    f"({_SAMPLE})s|subject|patient|index|unnamed\\d+",
    "dose|time(point)?|day|week|visit|plate|order|injection|replicate|pair|outcome|response|event",
    "dilution|npeaksof.*",
    "(mz|rt)(min|max)|(neutral|exact|monoisotopic|calc|quant|pep)?(mass|mw)(da)?|molecularweight",
    "charge|ri|retentionindex|ccs|score|npeaks|peakidx|mslevel|isotopes?|adduct|formula",
    r"pcgroup\d?",
    r"(adj)?[pq]val(ue)?|padj|fdr|anovap?|tstat|(max|log2?)?(fold(change)?|fc)|vip|(mean|sd)\d",
    "maxint|l?lo[dq]|uloq|qc(rsd|cv)|percmissing|missing(data)?freq|pubchem|cas|description",
)

_STATISTIC = re.compile(
    r"(?<![a-z])(mean|average|avg|median|stdev|[pq].?value|fold.?change)(?![a-z])|[ _.](r?sd|cv)$",
    re.IGNORECASE,
)
_OF_SAMPLES = re.compile(
    rf"{_SAMPLE}|class|group|batch|injection|treat|diagnos|status|condition|[gh]enotype|disease"
    r"|^(sex|gender|age|bmi|label)$"
)
_OF_FEATURES = re.compile(
    r"variable|feature|^(m/?z|rt)(med|min|max|$|\W)|retention|pcgroup|adduct|isotop|formula|mass"
    r"|hmdb|kegg|chebi|inchi|pathway|compound|metabolite|chemical|^gene|probe|pubchem|protein"
    r"|lipid|analyte|^peaks?$|^units?$|^datamatrix$"
)


def names_a_fact(name: str) -> bool:
    return name in FACT or bool(_STATISTIC.search(name))


def names_rows(name: str) -> bool:
    return name in ID or name in NAME


def leaning(names: Iterable[str]) -> int:
    """Positive if these are named like a sample's facts, negative if like a feature's."""
    folded = map(str.casefold, names)
    return sum(-1 if _OF_FEATURES.search(n) else bool(_OF_SAMPLES.search(n)) for n in folded)
