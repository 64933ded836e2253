from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.errors import UserError
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.settings import (
    BEST,
    METHODS,
    OF_PROPAGATION,
    PROPAGATION,
    EvaluationSettings,
    NetworkSettings,
    TermChoice,
    TuningSettings,
)

_FOR_A_NEW_GENOME = {
    *("obo", "ids", "taxon", "dropped", "aspects", "method", "predictions", "seed", "report", "output", "manifest"),
    *("truth", "truth_evidence", "exclude_truth_evidence", "cutoffs", "threads", "memory", "quiet", "scheduler"),
    *SOURCE_KINDS,
    *vars(NetworkSettings()),
    *vars(o.ProteinFiles()),
}


@declare(
    "run",
    o.labels,
    o.sources,
    o.proteins,
    o.file("--predictions", "New genome: terms from InterProScan, eggNOG-mapper or another program.", multiple=True),
    o.identity,
    o.terms,
    o.choice(
        "--method",
        METHODS,
        None,
        "What to run.  [default: learned; swsn-albias outside GO, or with an option from --bias to --tune]",
    ),
    o.model,
    o.bias,
    o.weighting,
    o.solver,
    o.params,
    o.flag("--tune", "Tune pseudocount, growth and mu first, as `tune` does by default."),
    o.iea,
    o.seed,
    o.truth,
    o.cutoffs,
    o.top("New genes for each term in predictions.tsv.", 20),
    o.flag("--report", "Also write report.html."),
    o.scheduler,
    o.output("Folder for every stage's output."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    files: o.LabelFiles,
    sources: o.Files,
    proteins: o.ProteinFiles,
    predictions: o.Files,
    seed: int,
    genes: o.File | None,
    choice: TermChoice,
    method: str | None,
    model: o.File | None,
    network_settings: NetworkSettings,
    weights: o.File | None,
    tune: bool,
    tuning: TuningSettings,
    oracle: o.File | None,
    truth: o.File | None,
    evaluation: EvaluationSettings,
    top: int,
    report: bool,
    output: str,
) -> None:
    """Go from raw files to ranked predictions.

    Chains the stages, and leaves each one's artifact beside scores.h5 and predictions.tsv. It uses whatever evidence
    it is given and, with no other source, the annotations' With/From column. With --truth, it also evaluates.

    With no --gaf, it annotates a new genome from --sequences and --reference.

    \b
    Examples:
      gopredict run --manifest data/ --report -o out/
      gopredict run --sequences proteins.fasta --reference reference.h5 -o out/
      gopredict run --obo go.obo --gaf sgd.gaf.gz --edges ppi.tsv --profiles expression.tsv \\
        --sequences proteins.fasta --reference reference.h5 -o out/
    """
    o.refuse_together(typed, "weighting", "weights")
    o.refuse_together(typed, "tune", "params")
    write.into(output)
    if not files.gaf:
        if not (proteins.sequences and proteins.reference):
            missing = [f"--{name}" for name in ("sequences", "reference") if not getattr(proteins, name)]
            raise UserError(f"give annotations (--gaf) or, for a new genome, {' and '.join(missing)}")
        if idle := sorted(typed.keys() - _FOR_A_NEW_GENOME):
            raise UserError(f"`{idle[0]}=` is for a run with --gaf; a new genome gets every term for every protein")
        gp.run_genome(
            read.proteome(proteins, as_genes=True),
            read.sources(sources),
            method or "learned",
            choice.aspects,
            predictions=[read.text(gp.read_predictions, file) for file in predictions],
            ids=read.alias_tables(files.ids),
            ontology=read.optional(gp.read_ontology, files.obo),
            network_settings=network_settings,
            truth=read.later(truth),
            evaluation=evaluation,
            seed=seed,
            output=write,
            report=report,
            executor=executor,
        )
        return
    if predictions:
        raise UserError("--predictions is for a new genome. With --gaf, add such terms to that file as IEA rows")
    default = PROPAGATION if typed.keys() & OF_PROPAGATION and not model else BEST
    chosen, gene_list = (METHODS[method] if method else default).changed(typed), read.names(genes)
    gp.run(
        read.annotations(files, gene_list),
        read.sources(sources),
        chosen,
        choice,
        proteome=read.proteome(proteins),
        ranker=read.ranker(model),
        genes=gene_list,
        network_settings=network_settings,
        weights=read.optional(gp.read_weights, weights),
        tuning=tuning if tune else None,
        oracle=read.later(oracle),
        truth=read.later(truth),
        evaluation=evaluation,
        output=write,
        top=top,
        report=report,
        executor=executor,
    )
