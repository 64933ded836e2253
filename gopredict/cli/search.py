import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import SearchSettings


@declare(
    "search",
    o.artifact("sequences", metavar="FASTA"),
    o.reference,
    o.train,
    o.engine,
    o.settings(
        SearchSettings, paralogues="Whether to search the proteome itself too. A new genome needs no paralogues."
    ),
    o.taxon,
    o.dropped,
    o.cluster,
    o.output("The hits, hits.h5."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    sequences: o.File,
    reference: o.File | None,
    train: o.File | None,
    settings: SearchSettings,
    shard: o.Shard,
    output: str,
) -> None:
    """Find a proteome's paralogues, and its homologues in a reference.

    `run` and `build-networks` take the result as --hits. With --train, one protein of each gene is searched, and not
    against the organism's own part of the reference. An output that is there already, from the same inputs, is kept.

    \b
    Example:
      gopredict search proteins.fasta --reference reference.h5 --train train.h5 -o hits.h5
    """
    from gopredict.evidence.search.search import search_job

    target, annotations = write.target(output, "hits", shard), read.load(train, "annotations") if train else None
    proteins = read.text(gp.read_sequences, sequences)
    others = read.load(reference, "reference") if reference else None
    job = search_job(proteins, others, annotations, settings, executor)
    write.history.parameters["engine"] = job.assembler.engine
    write.job(target, job, executor, shard, keep=True)
