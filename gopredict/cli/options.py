"""Options that several commands share. Each is declared once, so it means the same everywhere."""

from collections.abc import Callable
from typing import Any

import click

from gopredict import settings as s
from gopredict.cli.values import CUTOFFS, DATE, INPUT, MEMORY, POSITIVE, SHARD, SHARE

Decorator = Callable[[Any], Any]
OUTPUT = click.Path()


def option(*names: str, **details: Any) -> Decorator:
    return click.option(*names, show_default=details.get("default") not in (None, False, ()), **details)


def words(*names: str, **details: Any) -> Decorator:
    """Repeatable, and split at commas."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.strip() for value in values for word in value.split(",") if word.strip())

    return option(*names, multiple=True, callback=split, **details)


def choice(name: str, choices: Any, default: str | None, help: str) -> Decorator:
    return option(name, type=click.Choice(list(choices), case_sensitive=False), default=default, help=help)


def group(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def artifact(name: str, **details: Any) -> Decorator:
    return click.argument(name, type=INPUT, **details)


def output(what: str, required: bool = True) -> Decorator:
    return option("-o", "--output", type=OUTPUT, required=required, help=what)


networks_files = artifact("networks", nargs=-1, required=True)
resources = group(
    option("--threads", type=POSITIVE, help="Threads to use.  [default: the CPUs that the job was granted]"),
    option("--memory", type=MEMORY, help="Memory budget, such as 8G.  [default: what the job was granted]"),
    option("-q", "--quiet", is_flag=True, help="Print only warnings and errors."),
)
cluster = group(
    option("--shard", type=SHARD, help="Do only part I of N, and write it for `merge`."),
    option("--scheduler", metavar="ADDRESS", help="Run the work on this Dask scheduler's workers."),
)
seed = option("--seed", type=click.IntRange(min=0), default=s.SEED, help="Seed of everything random.")

obo = option("--obo", type=INPUT, help="Ontology in OBO format. Without one, terms are flat gene sets.")
train = option("--train", type=INPUT, help="Training annotations, from `annotations` or `split`.")
ids = option("--ids", type=INPUT, multiple=True, help="Alias table: GPI, gene_info, STRING aliases or any table.")
taxon = words("--taxon", metavar="ID", help="NCBI taxon to keep from files with several species, or `all`.")
dropped = option("--dropped", type=OUTPUT, help="Write every dropped row and its reason to this TSV.")
identity = group(ids, taxon, option("--genes", type=INPUT, help="List of the only genes to use."), dropped)
labels = group(
    obo,
    option(
        "--gaf", "--labels", "gaf", type=INPUT, required=True, help="Annotations: GAF, GPAD, gene2go, GMT or a table."
    ),
    words(
        "--evidence",
        metavar="CODES",
        default=["curated"],
        help="Codes that make labels; or curated, experimental, all.",
    ),
    words("--exclude-evidence", metavar="CODES", help="Codes that make no labels."),
    choice("--key", ("symbol", "id"), "symbol", "Name genes by their symbol or their object id."),
)
sources = group(
    option("--edges", type=INPUT, multiple=True, help="Edge list, STRING, BioGRID or MITAB file."),
    option("--profiles", type=INPUT, multiple=True, help="Genes x samples matrix: TSV, CSV, PCL, GCT or GEO."),
    option("--attributes", type=INPUT, multiple=True, help="Gene-feature pairs, 0/1 table, GMT or InterProScan."),
    option("--manifest", type=INPUT, multiple=True, help="TSV of sources: kind, path and any source options."),
    option("--top-k", type=POSITIVE, default=s.NetworkSettings.top_k, help="Neighbours kept for each gene."),
    choice("--correlation", ("pearson", "spearman"), s.NetworkSettings.correlation, "Similarity of profiles."),
)

aspect = words(
    "--aspect", "aspects", metavar="NAME", help="BP, MF, CC or another ontology's namespace.  [default: all]"
)
term_list = group(
    option("--term", multiple=True, metavar="ID", help="A term, by id or name, instead of all."),
    option("--terms", "terms_file", type=INPUT, help="A file of such terms, one a line."),
)
terms = group(
    aspect,
    option("--min-size", type=POSITIVE, default=s.TermChoice.min_size, help="Fewest genes of a predicted term."),
    option("--max-size", type=POSITIVE, default=s.TermChoice.max_size, help="Most genes of a predicted term."),
    term_list,
)
params = option("--params", type=INPUT, help="best.tsv from `tune`. Options given beside it win.")
bias = group(
    choice("--bias", s.BIASES, s.BiasSettings.bias, "Prior of the unlabelled genes."),
    choice("--negatives", s.NEGATIVES, s.BiasSettings.negatives, "Rule that chooses negative examples."),
    option("--pseudocount", type=click.FloatRange(min=0), default=0.0, help="ALBias's s in n_m + s exp(g n_m)."),
    option("--growth", type=float, default=0.0, help="ALBias's g."),
    option("--negative-count", type=POSITIVE, help="For random and snob.  [default: a fifth of the annotated genes]"),
    option("--not-negatives/--ignore-not", default=True, help="Whether NOT annotations are negatives."),
    option("--unlabel-unrelated", is_flag=True, help="HLBias: leave genes with no ancestral term unlabelled."),
    option("--oracle", type=INPUT, help="The later truth that --negatives oracle looks at. For studies only."),
)
weighting = group(
    choice("--weighting", s.WEIGHTINGS, "swsn", "How to weigh the networks."),
    option("--weights", type=INPUT, help="Use these weights instead: a TSV of network and weight."),
)
mu = option(
    "--mu",
    type=click.FloatRange(0, 1, min_open=True),
    default=s.SolveSettings.mu,
    help="Trust in the prior over the network.",
)
solver = group(
    mu,
    choice("--solver", s.SOLVERS, s.SolveSettings.solver, "pcg is the fastest; cg and sbcg are the paper's."),
    option(
        "--tolerance",
        type=click.FloatRange(0, min_open=True),
        default=s.SolveSettings.tolerance,
        help="Largest error in any score.",
    ),
    option("--max-iterations", type=POSITIVE, default=s.SolveSettings.max_iterations, help="Fail after this many."),
)
iea = option("--iea/--no-iea", default=True, help="Whether the learned ranker may use IEA annotations as evidence.")


def top(help: str, default: int | None = None) -> Decorator:
    return option("--top", type=POSITIVE, default=default, metavar="N", help=help)


truth = group(
    option("--truth", type=INPUT, help="Later annotations in any label format, or truth.h5 from `split`."),
    words("--truth-evidence", metavar="CODES", help="Codes that count as true.  [default: experimental]"),
    words("--exclude-truth-evidence", metavar="CODES", help="Codes that do not, such as IPI."),
)
gold = option("--gold", type=INPUT, help="Gold standard: rows of gene, term and 1 or 0. Only its terms are scored.")
listed_only = option("--listed-only", is_flag=True, help="Score only the genes that the training file names.")
companions = group(
    option(
        "--networks", type=INPUT, multiple=True, help="Networks behind the scores.  [default: networks.h5 beside them]"
    ),
    option("--composite", type=INPUT, help="Composite behind the scores.  [default: composite.h5 beside them]"),
)
cutoffs = option("--cutoffs", type=CUTOFFS, default="10,100,1000", help="Ranks of the TOP scores.")
metrics = words(
    "--metrics", "--metric", "metrics", metavar="NAMES", help="Metrics, module:function, or all, standard, draft, cafa."
)


def min_term_size(default: int) -> Decorator:
    return option(
        "--min-term-size", type=POSITIVE, default=default, help="Fewest true genes of a term in per-term means."
    )


def bootstrap(default: int) -> Decorator:
    return option(
        "--bootstrap", type=click.IntRange(min=0), default=default, metavar="N", help="Resamples for 95% intervals."
    )


splitting = group(
    option(
        "--fraction", type=SHARE, default=round(s.SplitSettings.fraction, 4), help="Share of genes that is held out."
    ),
    option("--wiped", type=SHARE, default=s.SplitSettings.wiped, help="Synthetic: share of those that lose all."),
    option("--thinned", type=SHARE, default=s.SplitSettings.thinned, help="Synthetic: share that lose some."),
    option("--loss", type=SHARE, default=s.SplitSettings.loss, help="Synthetic: share of annotations that these lose."),
    option("--date", type=DATE, help="Temporal: the last day of the training side."),
)


def _list_metrics(ctx: click.Context, param: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        from gopredict.metrics.registry import all_metrics

        click.echo("metric\tbetter\tmeaning")
        for entry in all_metrics(s.EvaluationSettings.cutoffs):
            click.echo(f"{entry.name}\t{entry.direction}\t{entry.help}")
        ctx.exit()


list_metrics = option(
    "--list-metrics",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_metrics,
    help="List the metrics and stop.",
)
