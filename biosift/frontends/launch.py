"""What the command line and Galaxy share: run a job, and report a fault."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from biosift.core import progress
from biosift.core.errors import InputError
from biosift.core.naming import named

if TYPE_CHECKING:
    from biosift.results.base import Result
    from biosift.study.tables import Study

OUT_OF_MEMORY = 3  # An exit status of its own, so that a scheduler can try again with more.
_ARGUMENTS: tuple[str, ...] = ("method", "model", "mapping")
_STUDY_FILES = ("folder", "data_matrix", "sample_metadata", "variable_metadata")
_FIRST_OUTPUTS = {
    "select": ("variableMetadata.tsv", "sampleMetadata.tsv", "model.json", "report.pdf"),
    "compare": ("variableMetadata.tsv", "report.pdf"),
    "predict": ("sampleMetadata.tsv", "report.pdf"),
    "simulate": ("report.pdf",),
    "example": ("dataMatrix.tsv",),
    "import": ("dataMatrix.tsv", "sampleMetadata.tsv", "variableMetadata.tsv"),
}


def run(
    job: str,
    out: str | Path,
    given: Mapping[str, Any],
    late_options: Callable[["Study"], Mapping[str, Any]] = lambda study: {},
) -> "Result":
    """Run a job and write its outputs. `given` holds paths and options; None is the default.

    `late_options` gives those that cannot be known before the tables are read.
    """
    from biosift import api
    from biosift.core.parallel import using
    from biosift.core.settings import Resources
    from biosift.results.folder import check_folder
    from biosift.study.files.choices import Reading
    from biosift.study.files.reading import read_study

    options = {name: value for name, value in given.items() if value is not None}
    paths = {name: options.pop(name) for name in _STUDY_FILES if name in options}
    files = {name: options.pop(name) for name in _ARGUMENTS if name in options}
    # A mistyped option or folder is refused before the tables are read.
    resources = api.take_options(job, options, files.get("method", ""))[1]
    if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:  # The long imports are over.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if paths or job not in ("example", "simulate"):
        with using(Resources(threads=resources.threads)):
            files["study"] = read_study(**paths, **Reading.take(options).as_dict())
        options |= late_options(files["study"])
    inputs = list(files["study"].sources.values()) if "study" in files else []
    check_folder(Path(out), job, _FIRST_OUTPUTS[job], inputs)
    with progress.shown():
        result = getattr(api, "import_study" if job == "import" else job)(**files, **options)
    for folder in result.write(out):
        print(f"Earlier files of the same names are now in {Path(out, folder)}", file=sys.stderr)
    return result


def guarded(job: Callable[[], None], word: Callable[[InputError], str] = "Error: {}".format) -> int:
    """The exit status. A fault in the input is one message, without a traceback."""
    try:
        job()
        sys.stdout.flush()
    except InputError as error:
        print(word(error), file=sys.stderr)
        return 2
    except MemoryError:
        remedy = f"Filter the features, or lower {named('threads')}."
        print(word(InputError("Out of memory.", remedy)), file=sys.stderr)
        return OUT_OF_MEMORY
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def own_process(main: Callable[[], int]) -> NoReturn:
    """Run `main` in a process that is biosift's alone, and may be tuned for it."""
    for pool in ("OPENBLAS", "OMP", "MKL"):  # Threads that BLAS would start and never use.
        os.environ[f"{pool}_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.setswitchinterval(0.0005)  # A thread that returns from a kernel gets the GIL back soon.
    gc.set_threshold(1_000_000)  # Imports make half as many objects, and little garbage.
    status = main()
    gc.freeze()  # Exiting need not search everything for cycles.
    sys.exit(status)
