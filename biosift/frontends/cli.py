"""The command line. Nothing heavy is imported until a job is chosen, so --help is instant."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from biosift import __version__
from biosift.core.errors import InputError, listing
from biosift.core.options import Option
from biosift.core.settings import Resources
from biosift.frontends.launch import guarded, own_process, run
from biosift.selectors import METHODS
from biosift.study.files.choices import Reading

JOBS = {
    "import": "turn an export or a spreadsheet into W4M's three tables",
    "select": "select features with one method, and validate the selection",
    "compare": "validate several methods on the same folds",
    "simulate": "measure power and false selections, or plan a sample size",
    "predict": "apply a saved model to new samples",
    "example": "write a simulated LC-MS study with known truth",
}
_PLACEHOLDERS = {int: "N", float: "X", str: "TEXT"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


class _Joined(argparse.Action):
    """--covariates age --covariates bmi is --covariates age,bmi."""

    def __call__(self, _: Any, given: Any, value: Any, flag: str | None = None) -> None:
        setattr(given, self.dest, ", ".join(filter(None, [getattr(given, self.dest), value])))


class _Once(argparse.Action):
    def __call__(self, parser: Any, given: Any, value: Any, flag: str | None = None) -> None:
        if (earlier := getattr(given, self.dest)) not in (None, value):
            parser.error(f"{flag} takes one value, and was given {listing([earlier, value])}")
        setattr(given, self.dest, value)


def main(arguments: Sequence[str] | None = None) -> int:
    def job() -> None:
        words = list(sys.argv[1:] if arguments is None else arguments)
        given = vars(_parser(words[:2]).parse_args(words))
        out = given.pop("out")
        print(run(given.pop("job"), out, given), f"The outputs are in {out}", sep="\n\n")

    return guarded(job)


def _parser(chosen: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="biosift",
        description="Find small, trustworthy biomarker signatures in W4M tables.",
        epilog="Try: biosift example --out study && "
        "biosift select panel study --response class --out results",
    )
    parser.add_argument("--version", action="version", version=f"biosift {__version__}")
    jobs = parser.add_subparsers(dest="job", required=True, metavar="JOB")
    for job, summary in JOBS.items():
        own = jobs.add_parser(job, help=summary, description=summary, allow_abbrev=False)
        if job == "select":
            methods = own.add_subparsers(dest="method", required=True, metavar="METHOD")
            for method, (*_, about) in METHODS.items():
                form = methods.add_parser(method, help=about, description=about, allow_abbrev=False)
                if list(chosen) == [job, method]:
                    _add_arguments(form, job, method)
        elif job in chosen[:1]:
            _add_arguments(own, job)
    return parser


def _add_arguments(parser: argparse.ArgumentParser, job: str, method: str = "") -> None:
    from biosift.api import option_groups

    study = "FILE" if job == "import" else "STUDY"
    parser.usage = f"%(prog)s {'' if job == 'example' else f'[{study}] '}--out FOLDER [options]"
    files = parser.add_argument_group("files")
    if job != "example":
        about = "An export, a workbook or a matrix; or a folder of W4M tables."
        files.add_argument("folder", nargs="?", metavar=study, help=about)
        for flag in ("--data-matrix", "--sample-metadata", "--variable-metadata"):
            files.add_argument(flag, action=_Once, metavar="FILE", help="One table of the study.")
    if job == "predict":
        files.add_argument(
            "--model", action=_Once, required=True, metavar="FILE", help="A model.json."
        )
        files.add_argument(
            "--mapping",
            action=_Once,
            metavar="FILE",
            help="Two columns: the model's feature ids, the study's.",
        )
    files.add_argument(
        "--out", action=_Once, required=True, metavar="FOLDER", help="Where the outputs go."
    )
    groups = option_groups(job, method)
    if job != "example":
        groups += [Resources, Reading]
    unclear = parser.add_argument_group("for a file that can be read in several ways")
    options = {own.flag: (own, group) for group in groups for own in group.options()}
    for flag, (declared, group) in options.items():  # Groups may share a flag.
        (unclear if group is Reading else parser).add_argument(flag, **_argument(declared))


def _argument(declared: Option) -> dict[str, Any]:
    """Values stay text and defaults stay None: the settings convert and check them."""
    text = f"{declared.label}. {declared.help}".strip()
    if declared.kind is bool:
        return {"action": "store_const", "const": True, "help": text}
    if declared.default:
        text += f" Default: {declared.as_text(declared.default)}."
    shape = "|".join(declared.choices or ()) or _PLACEHOLDERS[declared.kind]
    action = "append" if declared.repeated else _Joined if declared.many else _Once
    return {"action": action, "metavar": shape, "help": text.replace("%", "%%")}


def entry_point() -> NoReturn:
    own_process(main)
