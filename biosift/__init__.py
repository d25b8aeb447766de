"""Small, trustworthy biomarker signatures from omics data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from biosift.core.errors import InputError

if TYPE_CHECKING:
    from biosift.api import compare, example, predict, select, simulate
    from biosift.frontends.estimator import BiosiftSelector
    from biosift.pipeline.model import Model, load_model
    from biosift.study.files.frames import study_from_frames
    from biosift.study.files.reading import read_study
    from biosift.study.tables import Study

__version__ = "0.2.0"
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
    **dict.fromkeys(("compare", "example", "predict", "select", "simulate"), "api"),
    **dict.fromkeys(("Model", "load_model"), "pipeline.model"),
    "BiosiftSelector": "frontends.estimator",
    "Study": "study.tables",
    "read_study": "study.files.reading",
    "study_from_frames": "study.files.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'biosift' has no attribute {name!r}")
    return getattr(import_module(f"biosift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
