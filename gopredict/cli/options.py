"""Options that several commands share. Each is declared once, so it means the same everywhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from gopredict import settings as s
from gopredict.cli.values import DATE, INPUT, MEMORY, POSITIVE, SHARD, type_of
from gopredict.errors import UserError
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.readers.specs import InputFile

if TYPE_CHECKING:
    from gopredict.cli.reading import Reader as Reader
    from gopredict.compute.executor import Executor as Executor
    from gopredict.io.outputs import Outputs as Outputs

Decorator = Callable[[Any], Any]
OUTPUT = click.Path()
File = InputFile
Files = Sequence[InputFile]
Shard = tuple[int, int] | None


@dataclass(frozen=True)
class LabelFiles:
    gaf: File | None = None
    obo: File | None = None
    ids: Files = ()
    evidence: tuple[str, ...] = ()
    exclude_evidence: tuple[str, ...] = ()
    key: str = "symbol"


@dataclass(frozen=True)
class ProteinFiles:
    sequences: Files = ()
    reference: File | None = None
    hits: Files = ()
    embeddings: Files = ()
    engine: str = s.SearchSettings.engine


@dataclass(frozen=True)
class Candidates:
    uncharacterised: bool = False
    among: File | None = None
    dubious: bool = False


@dataclass(frozen=True)
class Companions:
    train: File | None = None
    networks: Files = ()
    composite: File | None = None


def option(*names: str, **details: Any) -> Decorator:
    return click.option(*names, show_default=details.get("default") not in (None, False, ()), **details)


def file(name: str, help: str, **details: Any) -> Decorator:
    return option(*name.split(), type=INPUT, help=help, **details)


def flag(name: str, help: str) -> Decorator:
    return option(*name.split(), is_flag=True, help=help)


def words(*names: str, **details: Any) -> Decorator:
    """Repeatable, and split at commas."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.strip() for value in values for word in value.split(",") if word.strip())

    return option(*names, multiple=True, callback=split, **details)


def choice(name: str, choices: Any, default: str | None, help: str) -> Decorator:
    return option(name, type=click.Choice(list(choices), case_sensitive=False), default=default, help=help)


def settings(kind: type[s.Settings], **helps: str) -> Decorator:
    """An option for each named field, with the field's type, range and default. A help may state the default."""
    specs, made = {spec.name: spec for spec in fields(kind)}, []
    for name, help in helps.items():
        spelled, default = "--" + name.replace("_", "-"), specs[name].default
        if isinstance(default, bool):
            made.append(
                option(f"{spelled}/--no-{spelled[2:]}", default=True, help=help) if default else flag(spelled, help)
            )
            continue
        default = (
            None
            if "[default:" in help
            else ",".join(map(str, default)) or None
            if isinstance(default, tuple)
            else default
        )
        made.append(option(spelled, type=type_of(specs[name]), default=default, help=help))
    return group(*made)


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


def top(help: str, default: int | None = None) -> Decorator:
    return option("--top", type=POSITIVE, default=default, metavar="N", help=help)


def bootstrap(default: int) -> Decorator:
    return option(
        "--bootstrap", type=click.IntRange(min=0), default=default, metavar="N", help="Resamples for 95% intervals."
    )


def evidence(default: tuple[str, ...]) -> Decorator:
    return group(
        words(
            "--evidence",
            metavar="CODES",
            default=default,
            help="Codes that make labels; or curated, experimental, all.",
        ),
        words("--exclude-evidence", metavar="CODES", help="Codes that make no labels."),
    )


networks_files = artifact("networks", nargs=-1, required=True)
standard_output = output("The file to write.  [default: standard output]", required=False)
resources = group(
    option("--threads", type=POSITIVE, help="Threads to use.  [default: the CPUs that the job was granted]"),
    option("--memory", type=MEMORY, help="Memory budget, such as 8G.  [default: what the job was granted]"),
    flag("-q --quiet", "Print only warnings and errors."),
)
scheduler = option("--scheduler", metavar="ADDRESS", help="Run the work on this Dask scheduler's workers.")
cluster = group(option("--shard", type=SHARD, help="Do only part I of N, and write it for `merge`."), scheduler)
seed = settings(s.BiasSettings, seed="Seed of everything random.")

obo = file("--obo", "Ontology in OBO format. Without one, terms are flat gene sets.")
train = file("--train", "Training annotations, from `annotations` or `split`.")
ids = file("--ids", "Alias table: GPI, gene_info, STRING aliases or any table.", multiple=True)
taxon = words("--taxon", metavar="ID", help="NCBI taxon to keep from files with several species, or `all`.")
dropped = option("--dropped", type=OUTPUT, help="Write every dropped row and its reason to this TSV.")
identity = group(ids, taxon, file("--genes", "List of the only genes to use."), dropped)


manifest = file(
    "--manifest", "A folder from `fetch`, or a TSV of files: kind, path and any source options.", multiple=True
)
labels = group(
    obo,
    file("--gaf --labels gaf", "Annotations: GAF, GPAD, gene2go, GMT or a table."),
    evidence(("curated",)),
    choice("--key", ("symbol", "id"), "symbol", "Name genes by their symbol or their object id."),
)


sources = group(
    *(file(f"--{name}", kind.help, multiple=True) for name, kind in SOURCE_KINDS.items()),
    manifest,
    settings(s.NetworkSettings, top_k="Neighbours kept for each gene.", correlation="Similarity of profiles."),
)
reference = file("--reference", "Other species' annotated proteins, from `reference`.")
engine = settings(s.SearchSettings, engine="What searches: auto is DIAMOND if it is on the path, else HMMER.")
embeddings = file("--embeddings", "A vector for each protein: from `embed`, UniProt's HDF5 or a matrix.", multiple=True)
proteins = group(
    file("--sequences", "The organism's proteins, as FASTA. They give paralogues and homologues.", multiple=True),
    reference,
    file("--hits", "Instead of searching: hits.h5, or a table from BLAST, DIAMOND or MMseqs2.", multiple=True),
    engine,
    embeddings,
)

aspect = words(
    "--aspect", "aspects", metavar="NAME", help="BP, MF, CC or another ontology's namespace.  [default: all]"
)
term_list = group(
    option("--term", "terms", multiple=True, metavar="ID", help="A term, by id or name, instead of all."),
    file("--terms terms_file", "A file of such terms, one a line."),
)
terms = group(
    aspect,
    settings(
        s.TermChoice,
        min_size="Fewest genes of a predicted term. With a reference, 0 adds terms that the organism lacks.",
        max_size="Most genes of a predicted term.  [default: 300; no limit in a run of the learned ranker]",
    ),
    term_list,
)
params = file("--params", "best.tsv from `tune`. Options given beside it win.")
bias = group(
    settings(
        s.BiasSettings,
        bias="Prior of the unlabelled genes.",
        negatives="Rule that chooses negative examples.",
        pseudocount="ALBias's s in n_m + s exp(g n_m).",
        growth="ALBias's g.",
        negative_count="For random and snob.  [default: a fifth of the annotated genes]",
        unlabel_unrelated="HLBias: leave genes with no ancestral term unlabelled.",
    ),
    option("--not-negatives/--ignore-not", default=True, help="Whether NOT annotations are negatives."),
    file("--oracle", "The later truth that --negatives oracle looks at. For studies only."),
)
weighting = group(
    settings(s.Method, weighting="How to weigh the networks."),
    file("--weights", "Use these weights instead: a TSV as `combine` writes it."),
)
mu = settings(s.SolveSettings, mu="Trust in the prior over the network.")
solver = group(
    mu,
    settings(
        s.SolveSettings,
        solver="pcg is the fastest; cg and sbcg are those of Youngs et al.",
        tolerance="Largest error in any score.",
        max_iterations="Fail after this many.",
    ),
)
model = file("--model", "A ranker from `train-ranker`, in place of the shipped one.")
iea = settings(s.LearningSettings, iea="Whether the learned ranker may use IEA annotations as evidence.")

truth = group(
    file("--truth", "Later annotations in any label format, or truth.h5 from `split`."),
    words("--truth-evidence", metavar="CODES", help="Codes that count as true.  [default: experimental]"),
    words("--exclude-truth-evidence", metavar="CODES", help="Codes that do not, such as IPI."),
    settings(s.EvaluationSettings, later_reference="Allow a reference that is newer than the training annotations."),
)
gold = file("--gold", "Gold standard: rows of gene, term and 1 or 0. Only its terms are scored.")
listed_only = flag("--listed-only", "Score only the genes that the training file names.")
companions = group(
    train,
    file("--networks", "Networks behind the scores.  [default: networks.h5 beside them]", multiple=True),
    file("--composite", "Composite behind the scores.  [default: composite.h5 beside them]"),
)
candidates = group(
    flag(
        "--uncharacterised --uncharacterized uncharacterised",
        "Only genes with no label in the term's aspect; for a list, in BP.",
    ),
    file("--among", "Only the genes of this list."),
    flag("--dubious", "Keep dubious ORFs and pseudogenes among the candidates."),
)
cutoffs = settings(s.EvaluationSettings, cutoffs="Ranks of the TOP scores.")
metrics = words(
    "--metrics", "--metric", "metrics", metavar="NAMES", help="Metrics, module:function, or all, standard, draft, cafa."
)
MIN_TERM_SIZE = "Fewest true genes of a term in per-term means."
splitting = group(
    settings(
        s.SplitSettings,
        fraction="Share of genes that is held out.",
        wiped="Synthetic: share of those that lose all.",
        thinned="Synthetic: share that lose some.",
        loss="Synthetic: share of annotations that these lose.",
    ),
    option("--date", type=DATE, help="Temporal: the last day of the training side."),
)


def refuse_together(typed: Mapping[str, object], *names: str) -> None:
    if len(both := [name for name in names if name in typed]) > 1:
        raise UserError(f"give `{both[0]}=` or `{both[1]}=`, not both")


def _list_metrics(ctx: click.Context, param: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        from gopredict.evaluation.metrics.choice import all_metrics

        click.echo("metric\tbetter\tmeaning")
        for entry in all_metrics(s.CUTOFFS):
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
