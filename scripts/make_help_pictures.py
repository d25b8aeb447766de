"""Write the picture of each tool's help: one of its figures, on the example study."""

import tempfile
from pathlib import Path

from PIL import Image

import biosift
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


if __name__ == "__main__":
    main()
