"""The registry of methods. A method's module is imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

from biosift.core.errors import InputError, listing, quote

if TYPE_CHECKING:
    from biosift.selectors.base import Selector

# name: (module, class, summary)
METHODS = {
    "panel": ("panel", "Panel", "a small, stable panel (recommended)"),
    "biosigner": ("biosigner", "Biosigner", "tiers S, A-E with PLS-DA, random forest and SVM"),
    "anova": ("anova", "Anova", "one test per feature, with covariates and FDR"),
    "ppea": ("ppea", "Ppea", "predictive-power ranking and the PPEA-PAM model"),
    "lasso": ("penalised", "Lasso", "regression with an L1 penalty"),
    "elastic-net": ("penalised", "ElasticNet", "regression with L1 and L2 penalties"),
    "ridge": ("penalised", "Ridge", "regression that ranks, and keeps every feature"),
    "pam": ("pam", "Pam", "nearest shrunken centroids"),
    "vip": ("vip", "Vip", "a threshold on PLS-DA's variable importance"),
    "rfe": ("rfe", "Rfe", "recursive feature elimination"),
    "splsda": ("splsda", "Splsda", "sparse PLS-DA"),
    "fixed": ("fixed", "Fixed", "a list of features that you bring"),
}


def selector_class(name: str) -> "type[Selector]":
    try:
        module, class_name, _ = METHODS[name.strip().casefold().replace("_", "-")]
    except KeyError:
        raise InputError(
            f"Unknown method {quote(name)}.", f"The methods are {listing(METHODS, most=20)}."
        ) from None
    found: type[Selector] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return found
