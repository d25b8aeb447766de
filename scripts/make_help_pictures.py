"""Write the picture of each tool's help: one of its figures, on the example study."""

import io
import tempfile
from pathlib import Path

import pypdfium2
from matplotlib.figure import Figure  # type: ignore[import-not-found]
from matplotlib.patches import Patch  # type: ignore[import-not-found]
from matplotlib.transforms import Bbox  # type: ignore[import-not-found]
from PIL import Image

import biosift
from biosift.results.base import Result
from scripts import ROOT
from scripts.pictures import save_small


def main() -> None:
    study, cohort2 = biosift.example().study, biosift.example(cohort=2).study
    panel, anova, biosigner, ppea, lasso = (
        biosift.select(study, method, response="class", folds=0)
        for method in ("panel", "anova", "biosigner", "ppea", "lasso")
    )
    comparison = biosift.compare(study, response="class")
    pictures = {
        "panel": (panel, "boxplots.png"),
        "anova": (anova, "figures/volcano.png"),
        "example": (anova, "figures/pca.png"),
        "biosigner": (biosigner, "tiers.png"),
        "ppea": (ppea, "figures/ppea_power.png"),
        "select": (lasso, "figures/tuning.png"),
        "compare": (comparison, "figures/accuracy_stability.png"),
        "simulate": (biosift.simulate(), "figures/power_0.8_p205_rho0.4.png"),
        "predict": (biosift.predict(cohort2, panel.model), "figures/scores_1.png"),
    }
    for tool, (result, name) in pictures.items():
        with tempfile.TemporaryDirectory() as out:
            result.write(out)
            with Image.open(Path(out, name)) as image:
                save_small(image, ROOT / "tools" / "static" / "images" / f"biosift_{tool}.png")
    draw_import()
    draw_report(biosift.select(study, response="class"))


def draw_report(result: Result) -> None:
    """The first three pages, for the README."""
    with tempfile.TemporaryDirectory() as out:
        result.write(out)
        with pypdfium2.PdfDocument(Path(out, "report.pdf")) as report:
            pages = [report[index].render(1.4).to_pil() for index in range(3)]
    sheet = Image.new("RGB", (3 * (pages[0].width + 4), pages[0].height + 4), "#bbbbbb")
    for index, page in enumerate(pages):
        sheet.paste(page, (2 + index * (page.width + 4), 2))
    save_small(sheet, ROOT / "docs" / "images" / "report.png", 2000)


def draw_import() -> None:
    """A sheet, coloured by the table that each cell goes to."""
    rows = [
        ["", "", "Class", "control", "control", "case"],
        ["", "", "Batch", "1", "2", "1"],
        ["ID", "m/z", "RT (min)", "S01", "S02", "S03"],
        ["F1", "118.086", "1.2", "9631", "12219", "21623"],
        ["F2", "132.077", "1.5", "5607", "<LOD", "6367"],
        ["F3", "166.086", "4.8", "2089", "3151", "7425"],
    ]
    colours = {"sampleMetadata": "#fbd9a8", "variableMetadata": "#bfe5d5", "dataMatrix": "#c4def2"}
    samples, features, values = colours.values()
    fills = [["white"] * 2 + [samples] * 4] * 2 + [[features] * 3 + [samples] * 3]
    fills += [[features] * 3 + [values] * 3] * 3
    figure = Figure(figsize=(6, 2.5), dpi=150)
    axes = figure.add_axes((0.01, 0.16, 0.98, 0.82))
    axes.set_axis_off()
    cells = axes.table(rows, fills, cellLoc="center", bbox=Bbox.unit())
    for cell in cells.get_celld().values():
        cell.set_edgecolor("white")
    patches = [Patch(color=colour, label=name) for name, colour in colours.items()]
    figure.legend(handles=patches, loc="lower center", ncols=3, frameon=False)
    figure.savefig(picture := io.BytesIO())
    save_small(Image.open(picture), ROOT / "tools" / "static" / "images" / "biosift_import.png")


if __name__ == "__main__":
    main()
