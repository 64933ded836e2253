import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import BiasSettings, TermChoice


@declare(
    "labelbias",
    o.artifact("train"),
    o.terms,
    o.bias,
    o.params,
    o.seed,
    o.option("--export-negatives", type=o.OUTPUT, help="Also write each term's negative examples."),
    o.output("The label biases, bias.h5."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    train: o.File,
    choice: TermChoice,
    settings: BiasSettings,
    oracle: o.File | None,
    export_negatives: str | None,
    output: str,
) -> None:
    """Choose the terms to predict, and their priors and negative examples.

    A term that is left with no negatives takes no part in fitting network weights, and under the plain bias its
    unlabelled genes start at -1.

    \b
    Example:
      gopredict labelbias train.h5 --aspect BP -o bias.h5
    """
    target = write.target(output, "bias")
    bias = gp.label_bias(read.load(train, "annotations"), choice, settings, read.later(oracle))
    if export_negatives:
        from gopredict.io.tsv import tsv_text
        from gopredict.propagation.negatives import negative_examples

        write.text(export_negatives, tsv_text(negative_examples(bias)))
    write.save(target, bias)
