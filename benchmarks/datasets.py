"""The files of the benchmark hold-outs, relative to the data folder."""

from dataclasses import dataclass, replace
from pathlib import Path

_STRING = tuple(f"string9.1_{channel}.derived.tsv.gz" for channel in ("cooccurence", "fusion", "neighborhood"))
_YEAST_PROFILES = ("spellman_1998.txt.gz", "tu_2005_GSE3431.pcl.gz", "lee_2005_chemogenomic.txt.gz")
_YEAST_EARLY = ("collins_2007_pe.txt.gz", "gavin_2006_socioaffinity.txt.gz", "hu_2007.txt.gz", "krogan_2006.txt.gz")


@dataclass(frozen=True)
class Dataset:
    organism: str
    obo: str
    gaf: str
    truth: str
    ids: str = ""
    edges: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()

    def paths(self, data: Path) -> dict[str, list[Path]]:
        """The files by the name of the option that takes them."""
        own = data / self.organism
        return {
            "obo": [data / "ontology" / self.obo],
            "gaf": [own / "annotations" / self.gaf],
            "truth": [own / "annotations" / self.truth],
            "ids": [own / "ids" / self.ids] if self.ids else [],
            "edges": [own / "networks" / name for name in self.edges],
            "profiles": [own / "features" / name for name in self.profiles],
            "attributes": [own / "features" / name for name in self.attributes],
        }

    def options(self, data: Path, *names: str) -> list[str]:
        return [word for name in names for path in self.paths(data)[name] for word in (f"--{name}", str(path))]


DATASETS = {
    "yeast": Dataset(
        "yeast",
        "go_2016-12-06.obo.gz",
        "sgd_2017-01-14.gaf.gz",
        "sgd_2021-04-27.gaf.gz",
        "yeast_ids.derived.tsv.gz",
        ("biogrid_3.2.101_2013.derived.tsv.gz", "costanzo_2016.txt.gz", *_YEAST_EARLY, *_STRING),
        _YEAST_PROFILES,
        ("interpro_from_gaf_2011.derived.tsv.gz",),
    ),
    "human": Dataset(
        "human",
        "go_2014-10-27.obo.gz",
        "goa_human_2014.gaf.gz",
        "goa_human_2019-01.gaf.gz",
        "entrez_symbol_uniprot_2022.derived.tsv.gz",
        ("biogrid_3.2.101_2013.entrez.el.gz", "menche_2014_interactome.tsv.gz", "rolland_2014.txt.gz", *_STRING),
        ("gtex_v4_tissue_expression.tsv.gz",),
        ("interpro_from_gaf_2014.derived.tsv.gz",),
    ),
    # The only hold-out on which defaults and features may be chosen.
    "yeast-2011": Dataset(
        "yeast",
        "go_2012-01-04.obo.gz",
        "sgd_2011-12-24.gaf.gz",
        "sgd_2017-01-14.gaf.gz",
        "yeast_ids.derived.tsv.gz",
        ("costanzo_2010.txt.gz", *_YEAST_EARLY),
        _YEAST_PROFILES,
        ("interpro_from_gaf_2011.derived.tsv.gz",),
    ),
}
_ANIMALS_AND_PLANT = ("rat", "zebrafish", "worm", "arabidopsis")
RELEASES = DATASETS | {
    "yeast-2014": replace(
        DATASETS["yeast"],
        obo="go_2014-10-27.obo.gz",
        gaf="sgd_2014-01-05.gaf.gz",
        truth="sgd_2019-02-20.gaf.gz",
        edges=("biogrid_3.2.101_2013.derived.tsv.gz", "costanzo_2010.txt.gz", *_YEAST_EARLY, *_STRING),
    ),
    "yeast-2021": replace(
        DATASETS["yeast"], obo="go-basic_2021-12-15.obo.gz", gaf="sgd_2021-04-27.gaf.gz", truth="sgd_2025-01-06.gaf.gz"
    ),
    **{
        name: Dataset(name, "go_2014-10-27.obo.gz", f"goa_{name}_2014.gaf.gz", f"goa_{name}_2019-01.gaf.gz")
        for name in _ANIMALS_AND_PLANT
    },
}
REFERENCE_SPECIES = {"yeast": "sgd_2014-01-05.gaf.gz"} | {
    name: f"goa_{name}_2014.gaf.gz" for name in ("human", "mouse", "fly", *_ANIMALS_AND_PLANT)
}
TASKS = [(dataset, aspect) for dataset in ("yeast", "human") for aspect in ("BP", "MF")]
