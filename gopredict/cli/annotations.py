from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare("annotations", o.labels, o.manifest, o.identity, o.output("The annotations, train.h5."))
def command(read: o.Reader, write: o.Outputs, files: o.LabelFiles, genes: o.File | None, output: str) -> None:
    """Read an ontology and annotations once, for all later stages.

    Every row keeps its evidence code and date. NOT rows are never positives, and ND rows mean "unknown".

    \b
    Example:
      gopredict annotations --obo go.obo --gaf sgd.gaf.gz --ids aliases.tsv -o train.h5
    """
    write.save(write.target(output, "annotations"), read.annotations(files, read.names(genes)))
