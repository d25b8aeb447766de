"""Write test-data/ from `biosift example`: one small study, and variants of it."""

import io
from datetime import datetime
from typing import Any

import pandas as pd

import biosift
from biosift.results.tsv import tsv
from biosift.study.example import Tables
from scripts import ROOT

_AWKWARD_CLASSES = {"case": "BMI>30", "control": "a;rm x"}
_AWKWARD_IDS = ["5'-AMP", "β-alanine", "449.1/327"]


def files() -> dict[str, bytes]:
    study, cohort2, paired = _tables(), _tables(cohort=2), _tables(paired=True)
    samples, truth = study.sample_metadata, study.variable_metadata
    markers = truth[truth["truth"] == "marker"].drop_duplicates("pcgroup").index
    awkward = dict(zip(markers, _AWKWARD_IDS, strict=True))
    groups = samples["class"].map(_AWKWARD_CLASSES)
    groups = groups.mask((samples["class"] == "control") & (samples["batch"] == "B2"), "β, 5'")
    renamed = pd.Series("lab2_" + truth.index, truth.index.rename("model_id"), name="new_id")
    tables = {
        "dataMatrix.tsv": study.data_matrix,
        "sampleMetadata.tsv": samples,
        "variableMetadata.tsv": truth,
        "shuffled_sampleMetadata.tsv": _tables(shuffle_labels=True).sample_metadata,
        "awkward_dataMatrix.tsv": study.data_matrix.rename(awkward),
        "awkward_sampleMetadata.tsv": groups.to_frame("β group"),
        "paired_dataMatrix.tsv": paired.data_matrix,
        "paired_sampleMetadata.tsv": paired.sample_metadata,
        "cohort2_dataMatrix.tsv": cohort2.data_matrix,
        "cohort2_sampleMetadata.tsv": cohort2.sample_metadata,
        "cohort2_renamed_dataMatrix.tsv": cohort2.data_matrix.rename(renamed.to_dict()),
        "mapping.tsv": renamed.to_frame(),
        "run2_dataMatrix.tsv": (run2 := _tables(cohort=2, new_run=True)).data_matrix,
        "run2_variableMetadata.tsv": run2.variable_metadata,
    }
    for kind in ("classes", "continuous", "survival"):
        own = _tables(outcome=kind, classes=3, samples=60, effect=3.5)
        tables[f"{kind}_dataMatrix.tsv"] = own.data_matrix
        tables[f"{kind}_sampleMetadata.tsv"] = own.sample_metadata
    frames = biosift.study_from_frames(*vars(study).values())
    panel = biosift.select(frames, "panel", response="class", log="log10")
    return {name: tsv(table, 12) for name, table in tables.items()} | {
        "sampleMetadata.csv": samples.to_csv(na_rep="NA", float_format="%g").encode(),
        "model.json": panel.model.to_json(),
        **exports(study),
    }


def exports(study: Tables) -> dict[str, bytes]:
    """The study as one csv, and five of its features as MZmine's list and as a workbook."""
    samples, few = study.sample_metadata, study.data_matrix[:5].rename_axis("row ID")
    whole = samples.join(study.data_matrix.T).rename_axis("Sample")
    ions = study.variable_metadata[:5]
    listed = pd.DataFrame({"row m/z": ions["mz"], "row retention time": ions["rt"] / 60}).round(4)
    blocks = [few.add_suffix(".mzML Peak area"), (few // 9).add_suffix(".mzML Peak height")]
    mzmine = pd.concat([listed, *blocks], axis=1).to_csv(
        sep="\t", index_label="row ID", float_format="%.12g"
    )
    with pd.ExcelWriter(book := io.BytesIO(), engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2020, 1, 1)})  # The same bytes each time.
        few.rename_axis("id").to_excel(writer, sheet_name="areas")
        samples.rename_axis("id").to_excel(writer, sheet_name="design")
    return {
        "export_semicolons.csv": whole.to_csv(sep=";", decimal=",").encode(),
        "export_utf16.txt": mzmine.encode("utf-16"),
        "export.xlsx": book.getvalue(),
    }


def _tables(**options: Any) -> Tables:
    options = {"samples": 40, "features": 60, "effect": 2.5} | options
    return biosift.example(**options).tables


if __name__ == "__main__":
    for name, content in files().items():
        (ROOT / "test-data" / name).write_bytes(content)
