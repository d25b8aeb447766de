import gzip
import os
import pty
import resource
import shlex
import signal
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

import biosift
from biosift.frontends.cli import main
from biosift.selectors import METHODS
from tests.studies import contents, read

COMMAND = [sys.executable, "-m", "biosift"]


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_command_python_and_the_logged_command_agree(example_folder, tmp_path, capsys):
    words = f"select lasso {example_folder} --response Class --case control --log log2 --folds 3"
    assert main([*words.split(), "--out", str(tmp_path)]) == 0
    assert "lasso selected" in capsys.readouterr().out
    first = contents(tmp_path)
    logged = (tmp_path / "information.txt").read_text().splitlines()[-1]
    assert main(shlex.split(logged)[1:]) == 0
    assert contents(tmp_path) == first
    options = {"response": "Class", "case": "control", "log": "log2", "folds": 3}
    biosift.select(example_folder, "lasso", **options).write(tmp_path)
    assert contents(tmp_path) == first


def test_a_repeated_option_loses_no_value(example_folder, tmp_path, capsys):
    words = f"select anova {example_folder} --response class --folds 0 --out {tmp_path}".split()
    assert main([*words, "--covariates", "age", "--covariates", "sex"]) == 0
    assert "--covariates age,sex" in (tmp_path / "information.txt").read_text()
    assert main([*words, "--subset", "sex=F", "--subset", "batch=b1"]) == 2
    assert "--subset takes one value, and was given 'sex=F', 'batch=b1'" in capsys.readouterr().err


def test_train_then_predict(example_folder, tmp_path):
    for words in (
        f"select panel {example_folder} --response class --folds 0 --out {tmp_path}/trained",
        f"example --samples 40 --features 40 --effect 2.5 --cohort 2 --out {tmp_path}/new",
        f"predict {tmp_path}/new --model {tmp_path}/trained/model.json --out {tmp_path}/out",
    ):
        assert main(words.split()) == 0
    assert read(tmp_path / "out/performance.tsv").at["panel", "verdict"] == "validated"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("select panel STUDY --response colour", "no column 'colour'"),
        ("select panel STUDY --response class --folds many", "--folds must be a whole number"),
        ("select panel STUDY --response class --colour red", "Unrecognized arguments"),
        ("select best STUDY", "invalid choice: 'best'"),
        ("select panel --response class", "No study was given"),
        ("select panel nowhere --response class", "'nowhere' is not a folder"),
        ("predict STUDY --model nothing.json", "cannot be read"),
        ("example --paired --samples 21", "even number"),
    ],
)
def test_a_fault_is_one_line_and_status_two(words, message, example_folder, tmp_path, capsys):
    arguments = [
        *words.replace("STUDY", str(example_folder)).split(),
        "--out",
        str(tmp_path / "out"),
    ]
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words",
    [
        *(f"select {name}" for name in METHODS),
        "compare",
        "simulate",
        "predict",
        "example",
        "import",
    ],
)
def test_every_job_has_help(words, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*words.split(), "--help"])
    assert "--out FOLDER" in capsys.readouterr().out


def test_help_loads_no_numerical_library():
    code = "import sys, atexit, runpy; atexit.register(lambda: print('numpy' in sys.modules));"
    done = python(code + "runpy.run_module('biosift', run_name='__main__')", "--help")
    assert done.stdout.splitlines()[-1] == "False"


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (3, 500_001, "500,001 samples"),
        (1_000_001, 1, "1,000,001 features"),
        (50_000, 10_000, "too large"),
    ],
)
def test_oversized_matrices_are_refused_under_a_memory_cap(rows, columns, message, tmp_path):
    """The last would take 4 GB as numbers."""
    row = b"\t1" * columns + b"\n"
    with gzip.open(tmp_path / "dataMatrix.tsv.gz", "wb", compresslevel=1) as file:
        file.write(b"id" + b"".join(b"\ts%d" % column for column in range(columns)) + b"\n")
        file.writelines(b"f%d%s" % (index, row) for index in range(min(rows, 1_000_001)))
    done = subprocess.run(
        [
            *COMMAND,
            "select",
            "anova",
            tmp_path,
            "--response",
            "x",
            "--threads",
            "1",
            "--out",
            tmp_path,
        ],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
    )
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_run_killed_while_writing_leaves_one_whole_result(name, tmp_path):
    old, new = (biosift.example(samples=10, features=5, seed=seed) for seed in (1, 2))
    new.write(tmp_path)
    after = contents(tmp_path)
    old.write(tmp_path)
    before = contents(tmp_path)
    code = f"""
import os, pathlib, signal, sys, biosift
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
write = pathlib.Path.write_bytes
def fatal(path, content):
    if path.name == "sampleMetadata.tsv":
        os.kill(os.getpid(), signal.{name})
    write(path, content)
pathlib.Path.write_bytes = fatal
biosift.example(samples=10, features=5, seed=2).write(sys.argv[1])
"""
    assert python(code, tmp_path).returncode == -getattr(signal, name)
    left = {p: c for p, c in contents(tmp_path).items() if "unfinished" not in str(p)}
    assert left == (before if name == "SIGKILL" else after)
    new.write(tmp_path)
    assert contents(tmp_path) == after


def test_a_terminal_shows_progress(example_folder, tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    words = ["select", "anova", example_folder, "--response", "class", "--out", tmp_path]
    shown = b""
    with subprocess.Popen([*COMMAND, *words], stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Validating anova" in shown


def test_kernels_run_when_no_cache_folder_is_writable():
    code = """
from numba.core import caching
caching.CacheImpl._locator_classes = []
import biosift
print(biosift.select(biosift.example().study, "vip", response="class", folds=0).finding)
"""
    assert "vip selected" in python(code).stdout


def run_command(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


@pytest.mark.parametrize(("lines", "megabytes"), [(1, 300), (12, 20)])
def test_enormous_lines_are_refused_under_a_memory_cap(lines, megabytes, tmp_path):
    with gzip.open(tmp_path / "dataMatrix.tsv.gz", "wb", compresslevel=1) as file:
        for _ in range(lines):
            file.writelines([b"10\t" * 333_333] * megabytes + [b"\n"])
    words = ["select", "anova", tmp_path, "--threads", 1, "--out", tmp_path / "out"]
    done = run_command(
        *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30,) * 2)
    )
    assert (done.returncode, "limit" in done.stderr) == (2, True)


def test_a_reader_that_stops_early_is_no_fault(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "example", "--out", tmp_path], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("words", ["example --out LONG", "select panel LONG --out out"])
def test_an_overlong_path_is_one_message(words, capsys):
    assert main(words.replace("LONG", "x" * 300).split()) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_an_interrupt_during_the_imports_leaves_no_traceback(tmp_path):
    code = """
import os, runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda e, a: (e, *a[:1]) == ("import", "numpy") and os.kill(os.getpid(), 2))
runpy.run_module("biosift", run_name="__main__")
"""
    done = python(code, "example", "--out", tmp_path)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


def test_kernels_run_when_the_caches_disk_is_full(tmp_path):
    code = """
from numba.core import caching
def full(*arguments):
    raise OSError(28, "No space left on device")
caching.IndexDataCacheFile.save = full
import biosift
print(biosift.select(biosift.example().study, "vip", response="class", folds=0).finding)
"""
    done = python(code, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert ("vip selected" in done.stdout, done.stderr) == (True, "")
