"""Galaxy looks up each DOI that a form cites, unless it has the answer in its cache."""

from pathlib import Path
from typing import Any

from beaker.cache import Cache  # type: ignore[import-untyped]

from biosift.results.references import REFERENCES


def cached(folder: Path) -> dict[str, Any]:
    """Fills a cache from the reports' references, and gives the settings that point to it."""
    data, locks = str(folder / "data"), str(folder / "locks")
    cache = Cache("doi", type="file", data_dir=data, lock_dir=locks)
    for key, (short, journal, doi) in REFERENCES.items():
        authors, year = short.rsplit(" ", 1)
        entry = {"author": f"{{{authors}}}", "year": year, "journal": journal, "doi": doi}
        fields = ", ".join(f"{name} = {{{text}}}" for name, text in entry.items())
        cache.put(doi, f"@article{{{key}, {fields}}}")
    return {"citation_cache_data_dir": data, "citation_cache_lock_dir": locks}
