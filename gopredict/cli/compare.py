from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import METHODS, STUDIES

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "compare",
    o.networks_files,
    o.artifact("train"),
    o.truth,
    o.gold,
    o.listed_only,
    o.ids,
    o.taxon,
    o.terms,
    o.option("--method", "methods", multiple=True, metavar="NAME[:KEY=VALUE]", help=f"One of {', '.join(METHODS)}."),
    o.words(
        "--study",
        "studies",
        metavar="NAMES",
        help=f"Sets of methods: {', '.join(STUDIES)}.  [default: all but networks]",
    ),
    o.option("--curve-term", multiple=True, metavar="ID", help="Draw ROC and PR curves for this term."),
    o.metrics,
    o.cutoffs,
    o.bootstrap(1000),
    o.seed,
    o.output("Folder for summary.tsv, by_size.tsv, per_term.tsv and the plots."),
)
def command(w: Workspace) -> None:
    """Compare methods on one hold-out.

    Differences are paired over terms, and are from the first method. A method's keys are the options of `run`
    (bias, negatives, weighting, mu, iea, ...), and name, fit-negatives and without=NETWORK. The study `networks`
    leaves each network out in turn. With no --truth or --gold, a synthetic split of TRAIN is the hold-out.

    \b
    Examples:
      gopredict compare networks.h5 train.h5 --truth later.gaf.gz --aspect BP -o comparison/
      gopredict compare networks.h5 train.h5 --method swsn-albias --method swsn-albias:mu=0.2 -o comparison/
    """
    import logging
    from dataclasses import replace

    from gopredict.cli import choices
    from gopredict.cli.reading import Reader
    from gopredict.comparing.compare import compare
    from gopredict.comparing.variants import distinct_methods, parse_variant, study
    from gopredict.holdout.splits import split
    from gopredict.networks.joining import named_as
    from gopredict.plots import comparison as plots
    from gopredict.settings import EvaluationSettings, SplitSettings

    folder, reader, train = w.output(folder=True), Reader(w), w.load(w["train"], "annotations")
    networks = named_as(choices.networks(w), train.genes, train.aliases)
    groups = {"chosen": distinct_methods(map(parse_variant, w["methods"]))} if w["methods"] else {}
    groups |= {name: study(name, networks.names) for name in w["studies"] or ([] if groups else STUDIES[:-1])}
    methods = distinct_methods(pair for group in groups.values() for pair in group.items())
    if w.typed("seed"):
        methods = {
            name: replace(m, bias=w.settings(m.bias), learning=w.settings(m.learning)) for name, m in methods.items()
        }
    aliases = reader.extended(networks.aliases)
    truth = reader.truth(w["truth"], train.ontology, aliases) if w["truth"] else None
    gold = reader.gold_standard(train.ontology, aliases)
    if not (truth or gold):
        train, truth = split(train, "synthetic", w.settings(SplitSettings()))[0]
    settings = w.settings(EvaluationSettings(bootstrap=w["bootstrap"]))
    found = compare(
        methods, networks, train, truth, choices.term_choice(w), settings, gold, w["curve_term"], w.executor
    )

    w.record_provenance(folder)
    for name in ("per_term", "by_size", "curves", "network_value", "summary"):
        if len(table := getattr(found, name)):
            w.table(folder / f"{name}.tsv", table)
    for name, group in groups.items():
        w.figure(folder / f"{name}.png", plots.metric_bars(found.summary, list(group)))
    if len(found.by_size):
        w.figure(folder / "by_size.png", plots.by_term_size(found.by_size, list(next(iter(groups.values())))))
    if len(found.curves):
        w.figure(folder / "curves.png", plots.term_curves(found.curves))
    figures = found.summary.dropna(subset="better").pivot_table("value", ["aspect", "method"], "metric", sort=False)
    logging.getLogger(__name__).info("%s", figures.rename_axis(columns=None).to_string(float_format="{:.4f}".format))
