from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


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
def command(w: Workspace) -> None:
    """Choose the terms to predict, and their priors and negative examples.

    A term that is left with no negatives takes no part in fitting network weights, and under the plain bias its
    unlabelled genes start at -1.

    \b
    Example:
      gopredict labelbias train.h5 --aspect BP -o bias.h5
    """
    from gopredict.bias.choose import label_bias
    from gopredict.cli import choices
    from gopredict.settings import BiasSettings

    target, train = w.output("bias"), w.load(w["train"], "annotations")
    settings = w.settings(BiasSettings(), **choices.tuned_parameters(w))
    bias = label_bias(train, choices.term_choice(w), settings, choices.oracle(w, train))
    if w["export_negatives"]:
        from gopredict.bias.negatives import negative_examples

        w.tables(w["export_negatives"], negative_examples(bias))
    w.save(target, bias)
