"""An outcome in model.json: what it takes to read it in a new cohort. `kind` is its tag."""

from msgspec import Struct


class SavedClasses(Struct, frozen=True, tag_field="kind", tag="classes"):
    """classes: the levels that make up each. Of two, the control comes first."""

    column: str
    classes: list[list[str]]

    def __post_init__(self) -> None:
        levels = [level for own in self.classes for level in set(own)]
        if len(set(levels)) < len(levels) or not all(self.classes):
            raise ValueError("Expected classes that differ")


class SavedContinuous(Struct, frozen=True, tag_field="kind", tag="continuous"):
    """With `log10`, the models predict the column's logarithm."""

    column: str
    log10: bool


class SavedSurvival(Struct, frozen=True, tag_field="kind", tag="survival"):
    """column: of the times. events: the values of the column `event` that say it happened."""

    column: str
    event: str
    events: list[str]


SavedOutcome = SavedClasses | SavedContinuous | SavedSurvival
