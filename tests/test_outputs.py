"""The output folder: its tables, its report, and that a failure damages nothing."""

import errno
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.text import Text
from pypdf import PdfReader

import biosift
from biosift import InputError
from biosift.render.canvas import message
from biosift.render.lettering import REGULAR, fit_text, font, text_width
from biosift.render.picture import picture_files
from tests.studies import contents, frames, read, save, select

AWKWARD = ["5'-AMP", "449.1/327", "../x", r"$\alpha$", "<b>", "BMI>30", "a;rm x", "β-alanine"]
AWKWARD += ["a.b", "A-b", "#1", 'say "x"', "$\\broken{$", "&amp;"]


def pages(folder):
    return [" ".join(p.extract_text().split()) for p in PdfReader(folder / "report.pdf").pages]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    matrix, samples = frames(features=len(AWKWARD), shifts=(3,) * len(AWKWARD))
    samples["group"] = samples["group"].map({"ill": "BMI>30 <i>", "healthy": "$x^$ l'autre"})
    folder, drawn, draw = tmp_path_factory.mktemp("awkward"), set(), Text.draw
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", lambda t, r: (drawn.add(t.get_text()), draw(t, r)))
        select(matrix.set_axis(AWKWARD), samples, "anova", folds=2, max_boxplots=20).write(
            folder / "out"
        )
    return folder / "out", drawn


def test_text_stays_text_in_tables_figures_and_the_report(awkward):
    out, drawn = awkward
    assert list(read(out / "variableMetadata.tsv").index) == AWKWARD
    assert drawn >= {*AWKWARD, "BMI>30 <i>", "$x^$ l'autre"}
    assert "BMI>30 <i> (the case) from $x^$ l'autre" in pages(out)[0]
    assert len({path.name.casefold() for path in out.glob("boxplots/*.png")}) == len(AWKWARD)
    assert [path.name for path in out.parent.iterdir()] == ["out"]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_the_tables_as_w4ms_tools_do(awkward):
    script = """
        for (name in c("sampleMetadata.tsv", "signature.tsv", "variableMetadata.tsv"))
          table <- read.table(name, sep = "\t", header = TRUE, check.names = FALSE, row.names = 1)
        stopifnot(is.numeric(table$group_anova_p))
        writeLines(rownames(table))
    """
    done = subprocess.run(
        ["Rscript", "-"], input=script.encode(), cwd=awkward[0], capture_output=True
    )
    assert (done.stdout.decode().splitlines(), done.stderr) == (AWKWARD, b"")


def test_a_long_name_is_wrapped_whole():
    name = "1-(9Z-octadecenoyl)-2-hexadecanoyl-sn-glycero-3-phosphocholine " + "W" * 120
    wrapped, size = fit_text(name, 200, 33, 9)
    assert "".join(wrapped.split()) == "".join(name.split())
    assert text_width(wrapped, size) <= 200


def test_input_cells_come_back_as_they_were_and_old_columns_are_kept(tmp_path):
    matrix, samples = frames(features=3)
    variables = (
        "id\tmz\tgroup_panel_sig\nf02\t 1.50 \told\ngone\t001\t\nf00\tNone\tN/A\nf01\t1,5\t1e3\n"
    )
    (save(tmp_path / "in", matrix, samples) / "variableMetadata.tsv").write_text(variables)
    result = biosift.select(tmp_path / "in", response="group", folds=0)
    result.write(tmp_path / "out")
    rows = [
        line.split("\t")
        for line in (tmp_path / "out/variableMetadata.tsv").read_text().splitlines()
    ]
    expected = variables.replace("_sig", "_sig_old").splitlines()
    assert ["\t".join(row[:3]) for row in rows] == expected
    assert [row[3:6] for row in rows[1:3]] == [["0", "3", "NA"], ["0", "4", "NA"]]
    assert "kept as 'group_panel_sig_old'" in (tmp_path / "out/information.txt").read_text()


def test_outputs_can_be_the_next_runs_inputs(tmp_path):
    study = save(tmp_path / "in", *frames())
    biosift.select(study, response="group", folds=2).write(tmp_path / "out")
    again = biosift.read_study(study, sample_metadata=tmp_path / "out/sampleMetadata.tsv")
    result = biosift.select(again, "anova", response="group", folds=2)
    assert result.cautions == []  # Earlier scores are no confounders.
    assert list(result.sample_metadata.filter(like="_fold")) == ["group_fold"]  # The same folds.
    other = biosift.select(again, "anova", response="group", folds=2, seed=1)
    assert {"group_fold", "group_fold_old"} < set(other.sample_metadata)


def test_the_first_page_leads_with_held_out_figures(tmp_path):
    select(*frames(), "biosigner", folds=4).write(tmp_path)
    first, *rest = pages(tmp_path)
    assert "The selection is validated" in first
    assert "apparent" not in first.casefold()
    for part in (
        "The tier of each feature",
        "Apparent figures",
        "Methods, for a manuscript",
        "10.3389/fmolb.2016.00026",
    ):
        assert part in " ".join(rest)


@pytest.mark.parametrize(
    ("method", "words"), [("panel", "found no features.*What next"), ("vip", "Do not report it")]
)
def test_noise_gets_a_plain_first_page(method, words, tmp_path):
    select(*frames(shifts=()), method).write(tmp_path)
    assert pd.Series(pages(tmp_path)[0]).str.contains(words).item()


@pytest.fixture(scope="module")
def results():
    return select(*frames(), "biosigner", folds=0), select(*frames(shifts=()), folds=0)


def test_a_rerun_replaces_its_own_files_and_no_others(results, tmp_path):
    (tmp_path / "boxplots").mkdir()
    (tmp_path / "boxplots" / "mine.png").write_text("mine")
    for result in results:
        result.write(tmp_path)
    assert not (tmp_path / "tiers.png").exists()
    assert [path.name for path in tmp_path.glob("boxplots/*")] == ["mine.png"]


def test_another_jobs_files_are_moved_aside(results, tmp_path):
    results[0].write(tmp_path)
    before = contents(tmp_path)
    comparison = biosift.compare(biosift.study_from_frames(*frames()), "pam", response="group")
    assert comparison.write(tmp_path) == ["earlier_select"]
    after = contents(tmp_path)
    for name in ("model.json", "report.pdf", "performance.tsv", "variableMetadata.tsv"):
        assert before[Path(name)] == after.get(Path("earlier_select", name), after[Path(name)])
    assert results[0].write(tmp_path) == ["earlier_compare"]
    assert not list(tmp_path.glob("earlier_select/*.*"))


def test_inputs_and_foreign_files_are_never_overwritten(results, tmp_path):
    biosift.example(samples=20, features=5).write(tmp_path / "study")
    (tmp_path / "report.pdf").write_text("my thesis")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="is an input of this run"):
        biosift.select(tmp_path / "study", response="class", folds=0).write(tmp_path / "study")
    with pytest.raises(InputError, match="holds a study"):
        results[1].write(tmp_path / "study")
    with pytest.raises(InputError, match="biosift did not write it"):
        results[1].write(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("operation", ["write_bytes", "replace"])
@pytest.mark.parametrize("failing_call", [1, 9, 14])
def test_a_full_disk_leaves_the_earlier_result_whole(
    results, tmp_path, monkeypatch, operation, failing_call
):
    results[1].write(tmp_path)
    before, calls, real = contents(tmp_path), [], getattr(Path, operation)

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == failing_call:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, operation, failing)
    with pytest.raises(InputError, match="No space left on device"):
        results[0].write(tmp_path)
    assert contents(tmp_path) == before


def test_runs_that_finish_together_leave_one_whole_result(tmp_path):
    examples = [biosift.example(samples=10, features=5, seed=seed) for seed in range(4)]
    for attempt in range(15):
        out, wholes = tmp_path / str(attempt), []
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda example, out=out: example.write(out), examples))
        together = contents(out)
        for example in examples:
            example.write(out)
            wholes.append(contents(out))
        assert together in wholes


def test_figures_that_are_saved_together_embed_their_font_in_turn(monkeypatch):
    picture, face = message("Acétyl-CoA"), font(REGULAR).face
    alone, seek = picture_files({"a": picture}), face.seek
    monkeypatch.setattr(face, "seek", lambda place: (seek(place), time.sleep(1e-4)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(picture_files, [{"a": picture}] * 4)) == [alone] * 4


def test_each_report_names_its_inputs(tmp_path):
    first, second = save(tmp_path / "first", *frames()), save(tmp_path / "second", *frames(1))
    biosift.select(first, response="group", folds=0).write(tmp_path / "trained")
    biosift.predict(second, tmp_path / "trained" / "model.json").write(tmp_path / "new")
    assert (
        "Signature of group: panel Data matrix: first/dataMatrix.tsv"
        in pages(tmp_path / "trained")[0]
    )
    assert "Predictions of group: panel Data matrix: second/" in pages(tmp_path / "new")[0]
    assert "Model: trained/model.json" in pages(tmp_path / "new")[0]
