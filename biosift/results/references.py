"""The works that reports cite: the short form in the text, and the entry in the list."""

REFERENCES = {
    "rinaudo": ("Rinaudo et al. 2016", "Front Mol Biosci 3:26", "10.3389/fmolb.2016.00026"),
    "kirpich": ("Kirpich et al. 2018", "PLoS ONE 13:e0197910", "10.1371/journal.pone.0197910"),
    "liu": ("Liu et al. 2011", "PLoS ONE 6:e24233", "10.1371/journal.pone.0024233"),
    "tibshirani": ("Tibshirani et al. 2002", "PNAS 99:6567", "10.1073/pnas.082099299"),
    "friedman": ("Friedman et al. 2010", "J Stat Softw 33:1", "10.18637/jss.v033.i01"),
    "chun": ("Chun and Keles 2010", "J R Stat Soc B 72:3", "10.1111/j.1467-9868.2009.00723.x"),
    "guyon": ("Guyon et al. 2002", "Mach Learn 46:389", "10.1023/A:1012487302797"),
    "wold": (
        "Wold et al. 2001",
        "Chemometr Intell Lab Syst 58:109",
        "10.1016/S0169-7439(01)00155-1",
    ),
    "benjamini": (
        "Benjamini and Hochberg 1995",
        "J R Stat Soc B 57:289",
        "10.1111/j.2517-6161.1995.tb02031.x",
    ),
    "dieterle": ("Dieterle et al. 2006", "Anal Chem 78:4281", "10.1021/ac051632c"),
    "zuber": (
        "Zuber and Strimmer 2011",
        "Stat Appl Genet Mol Biol 10:34",
        "10.2202/1544-6115.1730",
    ),
    "chen": ("Chen and Qin 2010", "Ann Stat 38:808", "10.1214/09-AOS716"),
    "vickers": ("Vickers and Elkin 2006", "Med Decis Making 26:565", "10.1177/0272989X06295361"),
    "nogueira": ("Nogueira et al. 2018", "J Mach Learn Res 18(174):1", ""),
    "nadeau": ("Nadeau and Bengio 2003", "Mach Learn 52:239", "10.1023/A:1024068626366"),
}


def cite(*keys: str) -> str:
    return f"({'; '.join(REFERENCES[key][0] for key in keys)})"


def entries_cited_in(text: str) -> list[str]:
    return sorted(
        f"{authors}. {journal}." + (f" doi:{doi}" if doi else "")
        for authors, journal, doi in REFERENCES.values()
        if authors in text
    )
