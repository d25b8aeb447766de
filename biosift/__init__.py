"""Small, trustworthy biomarker signatures from omics data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from biosift.errors import InputError

if TYPE_CHECKING:
    from biosift.commands import compare, example, predict, select, simulate
    from biosift.estimator import BiosiftSelector
    from biosift.model import Model, load_model
    from biosift.study import Study
    from biosift.tables.frames import study_from_frames
    from biosift.tables.reading import read_study

__version__ = "0.1.0"
__all__ = [
    "BiosiftSelector",
    "InputError",
    "Model",
    "Study",
    "compare",
    "example",
    "load_model",
    "predict",
    "read_study",
    "select",
    "simulate",
    "study_from_frames",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    **dict.fromkeys(("compare", "example", "predict", "select", "simulate"), "commands"),
    **dict.fromkeys(("Model", "load_model"), "model"),
    "BiosiftSelector": "estimator",
    "Study": "study",
    "read_study": "tables.reading",
    "study_from_frames": "tables.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'biosift' has no attribute {name!r}")
    return getattr(import_module(f"biosift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
