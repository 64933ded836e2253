import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import EmbeddingSettings


@declare(
    "embed",
    o.artifact("sequences", metavar="FASTA"),
    o.settings(
        EmbeddingSettings,
        model="An ESM-2 model: its name on the Hugging Face hub, or a folder.",
        device="Where PyTorch computes: cpu, cuda, cuda:1, mps.",
        precision="auto is bfloat16 where the hardware has it.",
    ),
    o.taxon,
    o.dropped,
    o.cluster,
    o.output("The vectors, embeddings.h5."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    sequences: o.File,
    settings: EmbeddingSettings,
    shard: o.Shard,
    output: str,
) -> None:
    """Compute a vector for each protein, with a protein language model.

    `run` and `build-networks` take the result as --embeddings. It needs the extra `embed`. The first use of a model
    downloads it. An output that is there already, from the same inputs, is kept.

    \b
    Example:
      gopredict embed proteins.fasta -o embeddings.h5
    """
    from gopredict.evidence.embed import embedding_job

    target = write.target(output, "embeddings", shard)
    job = embedding_job(read.text(gp.read_sequences, sequences), settings)
    write.history.parameters["weights"] = job.assembler.weights
    write.job(target, job, executor, shard, keep=True)
