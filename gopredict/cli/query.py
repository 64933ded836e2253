import sys
from collections.abc import Sequence
from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.errors import UserError
from gopredict.io.readers.specs import InputFile
from gopredict.settings import SolveSettings, TermChoice


@declare(
    "query",
    o.artifact("files", nargs=-1, required=True, metavar="NETWORKS...|SCORES"),
    o.words("--gene", metavar="NAME", help="A query gene, by any of its names."),
    o.file("--gene-list", "A file of query genes.  [default: standard input, if nothing else is asked]"),
    o.file("--sets", "Many gene lists: GMT, or rows of gene and set."),
    o.term_list,
    o.companions,
    o.aspect,
    o.top("Hits for each query.", 50),
    o.choice("--method", ("learned", "swsn-albias"), None, "For terms.  [default: learned; swsn-albias outside GO]"),
    o.model,
    o.mu,
    o.option(
        "--explain/--no-explain", default=None, help="Add each hit's leading parts.  [default: for a single query]"
    ),
    o.option(
        "--confidence", type=o.OUTPUT, help="Write each query's recall, and the hits to expect right, to this TSV."
    ),
    o.option("--export-weights", type=o.OUTPUT, help="Write each query's network weights to this TSV."),
    o.option("--report", "page", type=o.OUTPUT, help="Write a gene list's page: hits, network and enriched terms."),
    o.option("--export-network", type=o.OUTPUT, help="Write the network among a list and its hits as GraphML."),
    o.candidates,
    o.seed,
    o.standard_output,
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    files: o.Files,
    gene: Sequence[str],
    gene_list: o.File | None,
    sets: o.File | None,
    choice: TermChoice,
    companions: o.Companions,
    top: int,
    method: str | None,
    model: o.File | None,
    settings: SolveSettings,
    explain: bool | None,
    confidence: str | None,
    export_weights: str | None,
    page: str | None,
    export_network: str | None,
    only: o.Candidates,
    seed: int,
    quiet: bool,
    output: str | None,
) -> None:
    """Find genes that belong with a list or a term, or a gene's functions.

    With networks: the best new genes for a gene list, for each set of --sets, or for terms (which need --train).
    A term's scores are the probabilities of a default `run`. For a list, the networks are weighted for it, and it is
    said how many of its own genes come back when hidden. With scores: each gene's most telling new terms.

    \b
    Examples:
      gopredict query networks.h5 --train train.h5 --gene CDC27,APC11,CDC16 --report page.html
      gopredict query networks.h5 --train train.h5 --term "DNA repair" --top 20
      gopredict query scores.h5 --gene YDR179C
    """
    if bool(choice.terms) + bool(sets) + bool(gene or gene_list) > 1:
        raise UserError("ask one kind of question at a time: genes, --sets or terms")
    if not (choice.terms or sets or gene or gene_list):
        if sys.stdin.isatty():
            raise UserError("nothing was asked: give --gene, --gene-list, --sets or --term")
        gene_list = InputFile("-", "gene_list")
    if (method or model) and not choice.terms:
        raise UserError("--method and --model are for terms")
    if (page or export_network) and (choice.terms or sets):
        raise UserError("--report and --export-network are for one gene list. For terms, use the command `report`")
    first, genes = (
        read.open(files[0], "networks", "scores", "genome-scores"),
        list(dict.fromkeys([*gene, *read.names(gene_list)])),
    )
    if first.kind != "networks":
        if (
            not genes
            or len(files) > 1
            or typed.keys() & {"confidence", "export_weights", "mu", "page", "export_network", *vars(only)}
        ):
            raise UserError(
                "scores answer only what a --gene does, with --top, --aspect and --explain. To find or filter "
                "candidate genes, query networks.h5, or use `export`"
            )
        behind: tuple[Any, Any] = read.behind(first, companions) if explain and first.kind == "scores" else (None, None)
        scores = first.value()
        train = read.train_behind(first, companions).value() if explain and scores.learned else None
        write.table(output, gp.likely_functions(scores, genes, top, choice.aspects, *behind, executor, train))
        return
    networks = read.networks(files)
    candidates, train = read.candidates(only), None
    if companions.train:
        train = read.load(companions.train, "annotations")
    if not choice.terms:
        bias = gp.bias_of_lists(read.text(gp.read_gene_sets, sets) if sets else {"query": genes}, networks)
        answer: Any = gp.query(networks, bias, top, settings, executor, candidates, train)
    elif train:
        method = method or ("swsn-albias" if typed.keys() & {"mu", "export_weights"} and not model else None)
        answer = gp.query_terms(
            train, networks, choice, top, method, read.ranker(model), settings, executor, candidates
        )
    else:
        raise UserError("a term's known genes come from the annotations: give --train train.h5")
    single = len(answer.terms) == 1
    if export_weights:
        write.table(export_weights, answer.composite.weight_table)
    if confidence:
        write.table(confidence, answer.recall(seed, executor))
    if page:
        write.text(page, [gp.query_report(answer, train, genes, write.history.provenance, seed, executor)])
    if export_network:
        write.text(export_network, [gp.graphml(answer)])
    if single and not quiet:
        answer.log_confidence(seed, executor)
    write.table(output, answer.table(single if explain is None else explain, executor))
