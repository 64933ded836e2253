from collections.abc import Sequence

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import DATE
from gopredict.errors import UserError
from gopredict.settings import REFERENCE_CODES, SearchSettings


@declare(
    "reference",
    o.file("--obo", "Ontology in OBO format."),
    o.file("--gaf --labels gaf", "Annotations of any species, in any label format.", multiple=True),
    o.file("--sequences", "Their proteins, as FASTA.", multiple=True),
    o.manifest,
    o.embeddings,
    o.option("--ranker/--no-ranker", default=True, help="Whether to fit the ranker that annotates new genomes."),
    o.engine,
    o.seed,
    o.evidence(REFERENCE_CODES),
    o.option("--date", type=DATE, help="Keep only the rows up to this day."),
    o.ids,
    o.taxon,
    o.dropped,
    o.output("The reference, reference.h5."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    embeddings: o.Files,
    ranker: bool,
    settings: SearchSettings,
    seed: int,
    obo: o.File | None,
    gaf: o.Files,
    sequences: o.Files,
    evidence: Sequence[str],
    exclude_evidence: Sequence[str],
    date: int | None,
    ids: o.Files,
    taxon: Sequence[str],
    output: str,
) -> None:
    """Gather other species' annotations and proteins, to transfer functions from.

    Annotations find their sequences by accession, or else by the genes' names within one species. Each row keeps its
    evidence code, date and taxon. The file serves any organism, and any release of the ontology. A ranker for new
    genomes is fitted inside it, which takes a minute or two.

    \b
    Examples:
      gopredict reference --manifest species/ -o reference.h5
      gopredict reference --obo go.obo --gaf mouse.gaf.gz --sequences mouse.fasta.gz \\
        --gaf fly.gaf.gz --sequences fly.fasta.gz -o reference.h5
    """
    if not (obo and gaf and sequences):
        raise UserError("give --obo, --gaf and --sequences, or the folder of `fetch reference` as --manifest")
    target, kept = write.target(output, "reference"), gp.Evidence(tuple(evidence), tuple(exclude_evidence))
    ontology, tables = read.text(gp.read_ontology, obo), read.alias_tables(ids)
    proteins = [read.text(gp.read_sequences, file) for file in sequences]
    read.taxon = taxon or ["all"]
    labels = (read.text(gp.read_labels, file) for file in gaf)
    vectors = [read.text(gp.read_embeddings, file) for file in embeddings]
    built = gp.build_reference(labels, proteins, ontology, tables, kept, date or 0, vectors)
    write.save(target, gp.fit_genome_ranker(built, settings, seed, executor, patient=False) if ranker else built)
