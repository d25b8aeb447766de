"""The claims of Rinaudo et al. 2016 and Liu et al. 2011 that the public studies can test."""

import numpy as np
import pandas as pd

import biosift
from benchmarks import studies
from benchmarks.calibration import validated
from benchmarks.pages import claims, publish, publish_figure, table
from biosift.core.charts import Chart, Series, marker_area
from biosift.core.settings import AS_IS
from biosift.core.streams import Stream
from biosift.pipeline.preparation import prepare
from biosift.pipeline.recipe import Recipe
from biosift.selectors.biosigner import Biosigner
from biosift.selectors.pls_quality import pls_quality
from biosift.stats.stability import lustgarten

PAGE = "papers.md"
BIOSIGNER = "biosigner:svm-ranking=variance"
METHODS = (
    *(BIOSIGNER, "vip", "vip:threshold=1.5", "pam", "splsda", "lasso", "elastic-net", "ppea"),
    "rfe:classifiers=plsda+randomforest+svm:svm-ranking=variance",
)
BOOTSTRAPS = (5, 10, 20, 50, 200)
SPIKES = 30
ACCURACY, STABILITY = "heldout_balanced_accuracy", "stability_lustgarten"
LARGE = ["sacurine", "diaplasma", "leukemia"]  # The paper's figure 5 leaves the apples out.


def comparison() -> pd.DataFrame:
    tables = {
        name: biosift.compare(
            studies.study(name), METHODS, **studies.as_published(name)
        ).performance
        for name in studies.PAPER
    }
    results = pd.concat(tables, names=["study"])
    rows = [
        [
            f"`{model}`",
            *(
                f"{r[ACCURACY]:.2f} / {r[STABILITY]:.2f} / {r['size']}".replace("nan", "NA")
                for _, r in own.iterrows()
            ),
        ]
        for model, own in results.groupby("model", sort=False)
    ]
    publish(PAGE, "comparison", table(["Model", *studies.PAPER], rows))
    points = [
        Series(
            str(model),
            [row[STABILITY]],
            [row[ACCURACY]],
            "points",
            area=marker_area(row["size"]),
        )
        for model, row in medians(results).iterrows()
    ]
    title = "Medians over sacurine, diaplasma and leukemia"
    publish_figure(
        Chart(
            "rinaudo_figure_5",
            title,
            "Stability (Lustgarten)",
            "Held-out balanced accuracy",
            points,
        )
    )
    return results


def medians(results: pd.DataFrame) -> pd.DataFrame:
    return (
        results.loc[LARGE]
        .groupby("model", sort=False)[[ACCURACY, STABILITY, "tradeoff", "size"]]
        .median()
    )


def spike_in() -> pd.DataFrame:
    found = {}
    for name in studies.PAPER:
        run = biosift.simulate(
            studies.study(name), BIOSIGNER, replicates=SPIKES, **studies.as_published(name)
        )
        found[name] = run.simulation.query("method == 'biosigner'").set_index("measure")
    rows = [
        [
            name,
            "{value:.0%} ({low:.0%} to {high:.0%})".format(**own.loc["sensitivity"]),
            f"{own.at['specificity', 'value']:.2%}",
        ]
        for name, own in found.items()
    ]
    publish(PAGE, "spike-in", table(["Study", "Sensitivity (95% interval)", "Specificity"], rows))
    return pd.DataFrame({name: own["value"] for name, own in found.items()})


def stability_by_bootstraps() -> pd.DataFrame:
    rows = []
    for name in studies.PAPER:
        for count in BOOTSTRAPS:
            recipe = Recipe(AS_IS, Biosigner(bootstraps=count, svm_ranking="variance"))
            for model, held in validated(recipe, studies.cohort(name), Stream(123), "1").items():
                rows.append([model, count, lustgarten(held.selections, held.feature_count)])
    results = pd.DataFrame(rows, columns=["model", "bootstraps", "stability"]).fillna(0)
    means = results.pivot_table("stability", "model", "bootstraps")
    publish(
        PAGE,
        "bootstraps",
        table(["Bootstraps", *map(str, BOOTSTRAPS)], means.reset_index().to_numpy()),
    )
    return means


def single_runs(method: str, **options: object) -> dict[str, object]:
    return {
        name: biosift.select(
            studies.study(name), method, folds=0, **studies.as_published(name), **options
        )
        for name in studies.PAPER
    }


def span(values: object, layout: str = ".2f") -> str:
    return f"{np.min(values):{layout}} to {np.max(values):{layout}}"


def rinaudo_claims(results: pd.DataFrame) -> list[tuple[str, str, bool]]:
    counts = [len(run.selected) for run in single_runs("anova", test="mann-whitney").values()]
    q2 = {}
    for name in ("sacurine", "diaplasma", "spikedApples"):
        cohort = prepare(studies.cohort(name), AS_IS).cohort
        figures = pls_quality(cohort, np.arange(len(cohort.values)), Stream(123))
        q2[name] = figures["apparent_q2y"], figures["apparent_q2y_p"]
    own = pd.concat(
        run.performance for run in single_runs("biosigner", svm_ranking="variance").values()
    )
    own = own[own["size"] > 0]
    gains = own["apparent_accuracy_s"] >= own["apparent_accuracy_full"]
    middle = medians(results).drop("ppea")
    ours = middle.filter(like="biosigner", axis=0)
    penalised, others = middle.loc[["lasso", "elastic_net"]], middle.drop(ours.index)
    svm = results.xs("biosigner_svm", level="model")[STABILITY].fillna(0)
    spikes, steadiness = spike_in(), stability_by_bootstraps()
    change = (steadiness[[50, 200]].sub(steadiness[20], axis=0)).abs().to_numpy()
    return [
        (
            "Mann-Whitney finds 45, 26, about 700 and 1,154 features",
            ", ".join(f"{count:,}" for count in counts),
            bool(np.allclose(counts, [45, 26, 700, 1154], rtol=0.03)),
        ),
        (
            "On all features, Q2Y is 0.58 on sacurine and 0.46 on diaplasma, both significant, "
            "and not significant on the apples",
            "; ".join(f"{value:.2f} (p = {p:.3f})" for value, p in q2.values()),
            bool(np.allclose([q2["sacurine"][0], q2["diaplasma"][0]], [0.58, 0.46], atol=0.03))
            and [p <= 0.05 for _, p in q2.values()] == [True, True, False],
        ),
        (
            "Signatures have up to 3 features",
            f"{(own['size'] <= 3).sum()} of {len(own)} do; the largest has {own['size'].max()}",
            own["size"].max() <= 3,
        ),
        (
            "The signature's apparent accuracy is usually at least the full model's",
            f"In {gains.sum()} of {len(own)}",
            gains.mean() > 0.5,
        ),
        (
            "biosigner has the best trade-off of accuracy and stability",
            f"Median {ours['tradeoff'].max():.2f} ({ours['tradeoff'].idxmax()}); the best "
            f"other is {others['tradeoff'].max():.2f} ({others['tradeoff'].idxmax()})",
            ours["tradeoff"].max() > others["tradeoff"].max(),
        ),
        (
            "The lasso and elastic net are more accurate",
            f"Medians of {span(penalised[ACCURACY])} against {span(ours[ACCURACY])}",
            penalised[ACCURACY].mean() > ours[ACCURACY].mean(),
        ),
        (
            "They are less stable",
            f"Medians of {span(penalised[STABILITY])} against {span(ours[STABILITY])}",
            penalised[STABILITY].mean() < ours[STABILITY].mean(),
        ),
        (
            "The SVM signature is unstable on the apples and diaplasma",
            f"{svm['spikedApples']:.2f} and {svm['diaplasma']:.2f}",
            svm[["spikedApples", "diaplasma"]].max() < 0.5,
        ),
        (
            "A spiked feature is found 60% to 100% of the time",
            span(spikes.loc["sensitivity"], ".0%"),
            spikes.loc["sensitivity"].min() >= 0.6,
        ),
        (
            "Specificity is above 98%",
            span(spikes.loc["specificity"], ".2%"),
            spikes.loc["specificity"].min() > 0.98,
        ),
        (
            "Stability does not change above 20 bootstraps (here: by under 0.1)",
            f"It changes by {span(change)}",
            change.max() < 0.1,
        ),
    ]


def liu_claims(results: pd.DataFrame) -> list[tuple[str, str, bool]]:
    """The paper's own data are not public, so its claims about the algorithm stand in."""
    runs = [
        biosift.select(
            studies.study("leukemia"), "ppea", folds=0, seed=s, **studies.as_published("leukemia")
        )
        for s in (1, 2)
    ]
    first, second = (
        run.variable_metadata.rename(columns=lambda c: c.rpartition("_")[2]) for run in runs
    )
    tops = [set(table["rank"].nsmallest(10).index) for table in (first, second)]
    dispersion = first["tried"].var() / first["tried"].mean()
    ppea, pam = (results.xs(model, level="model") for model in ("ppea", "pam"))
    known = [first.at[gene, "rank"] for gene in ("X95735_at", "M23197_at")]
    return [
        (
            "Every feature is drawn equally often",
            f"Variance over mean of T on leukemia: {dispersion:.2f}, where chance gives 1",
            abs(dispersion - 1) < 0.1,
        ),
        (
            "The top ten settle within 320,000 draws (8 of 10 by 180,000)",
            f"Two seeds share {len(tops[0] & tops[1])} of 10 on leukemia. "
            f"{runs[0].analysis.details.notes[0]}",
            len(tops[0] & tops[1]) >= 8,
        ),
        (
            "The top ranks are related to the phenotype",
            f"Leukemia's known markers zyxin and CD33 rank {known[0]} and {known[1]}",
            max(known) <= 10,
        ),
        (
            "The top 20 suffice for a model with at most 20% error",
            f"A model in {(ppea['size'] > 0).sum()} of 4 studies; held-out errors of "
            f"{span(1 - ppea[ACCURACY], '.0%')}",
            ppea[ACCURACY].min() >= 0.8,
        ),
        (
            "PPEA-PAM is smaller than PAM and no less accurate",
            f"Median sizes {ppea['size'].median():g} and {pam['size'].median():g}; mean "
            f"accuracies {ppea[ACCURACY].mean():.2f} and {pam[ACCURACY].mean():.2f}",
            ppea["size"].median() < pam["size"].median()
            and ppea[ACCURACY].mean() >= pam[ACCURACY].mean(),
        ),
    ]


def main() -> None:
    results = comparison()
    publish(PAGE, "liu", claims(liu_claims(results)))
    publish(PAGE, "rinaudo", claims(rinaudo_claims(results)))
