"""Small, trustworthy biomarker signatures from omics data."""

from importlib import import_module

__version__ = "0.2.0"

# Imported on first use, so that the command line starts at once. Editors read __init__.pyi.
_JOBS = ("compare", "example", "import_study", "predict", "select", "simulate")
_HOMES = {
    **dict.fromkeys(("Model", "load_model"), "pipeline.model"),
    "BiosiftSelector": "frontends.estimator",
    "InputError": "core.errors",
    "Study": "study.tables",
    "read_study": "study.files.reading",
    "study_from_frames": "study.files.frames",
}
__all__ = [*_JOBS, *_HOMES]


def __getattr__(name: str) -> object:
    if name in _JOBS:
        return import_module("biosift.frontends.python").documented(name)
    if name not in _HOMES:
        raise AttributeError(f"module 'biosift' has no attribute {name!r}")
    return getattr(import_module(f"biosift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
