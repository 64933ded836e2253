from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.errors import UserError
from gopredict.settings import NetworkSettings


@declare(
    "build-networks", o.train, o.sources, o.proteins, o.identity, o.cluster, o.output("The networks, networks.h5.")
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    train: o.File | None,
    sources: o.Files,
    proteins: o.ProteinFiles,
    ids: o.Files,
    genes: o.File | None,
    settings: NetworkSettings,
    shard: o.Shard,
    output: str,
) -> None:
    """Turn edge lists, profiles, attributes and proteins into networks.

    Each source gives a network named after its file. --train supplies gene names and, if there is no source, the
    domains and partners in its With/From column. Homologues and embeddings stay with the networks, for the ranker.
    Options for one source follow its path, as FILE:key=value. The keys are name, format, columns, header,
    separator, decimal, member, taxon, namespace, channels, min-score, log, normalise, transpose,
    correlation and top-k.

    \b
    Example:
      gopredict build-networks --train train.h5 --profiles expression.tsv:log=yes \\
        --edges 4932.protein.links.detailed.txt.gz:channels=experimental,coexpression -o networks.h5
    """
    from gopredict.evidence.networks import network_job

    target, annotations = write.target(output, "networks", shard), read.load(train, "annotations") if train else None
    if shard and proteins.sequences and not proteins.hits:
        raise UserError(
            "every shard would search the whole proteome: run `search` first, and give its result as `hits=`"
        )
    inputs = list(read.sources(sources)), annotations, read.alias_tables(ids), read.names(genes)
    job = network_job(*inputs, settings, read.proteome(proteins), executor)
    write.history.parameters["engine"] = job.assembler.homology and job.assembler.homology.engine
    write.job(target, job, executor, shard)
