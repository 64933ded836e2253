from .compute.executor import Executor as Executor
from .errors import UserError as UserError
from .evaluation.splits import split as split
from .evidence.embed import embed as embed
from .evidence.networks import build_networks as build_networks
from .evidence.proteome import Proteome as Proteome
from .evidence.reference import build_reference as build_reference
from .evidence.search.search import search as search
from .genes.annotate import annotate as annotate, annotate_later as annotate_later
from .io.artifacts.parts import merge as merge
from .io.artifacts.store import load as load, save as save
from .io.artifacts.summary import info as info
from .io.downloads.fetch import addresses_of as addresses_of, fetch as fetch
from .io.readers.aliases import read_aliases as read_aliases
from .io.readers.attributes import read_attributes as read_attributes
from .io.readers.edges import read_edges as read_edges
from .io.readers.embeddings import read_embeddings as read_embeddings
from .io.readers.fasta import read_sequences as read_sequences
from .io.readers.hits import read_hits as read_hits
from .io.readers.labels import read_gene_sets as read_gene_sets, read_labels as read_labels
from .io.readers.lists import (
    read_named_numbers as read_named_numbers,
    read_weights as read_weights,
)
from .io.readers.name_lists import read_names as read_names
from .io.readers.obo import read_ontology as read_ontology
from .io.readers.predictions import read_gold_standard as read_gold_standard, read_predictions as read_predictions
from .io.readers.profiles import read_profiles as read_profiles
from .io.readers.source import Source as Source
from .model.evidence import Evidence as Evidence
from .model.truth import Truth as Truth
from .new_genome import run_genome as run_genome
from .pipeline import run as run
from .propagation.combine import combine as combine
from .propagation.label_bias import label_bias as label_bias
from .propagation.solve import solve as solve
from .ranker.genome.training import fit_genome_ranker as fit_genome_ranker
from .ranker.history import train_ranker as train_ranker
from .ranker.rerank import rerank as rerank
from .results.enrichment import enriched_terms as enriched_terms
from .results.explain import explain as explain
from .results.export import export as export
from .results.functions import likely_functions as likely_functions
from .results.gene_lists import bias_of_lists as bias_of_lists
from .results.page.gene_list import query_report as query_report
from .results.page.report import report as report
from .results.query import query as query
from .results.subnetwork import graphml as graphml
from .results.term_query import query_terms as query_terms
from .settings import (
    METHODS as METHODS,
    AdsSettings as AdsSettings,
    BiasSettings as BiasSettings,
    CafaSettings as CafaSettings,
    CandidateSettings as CandidateSettings,
    EmbeddingSettings as EmbeddingSettings,
    EvaluationSettings as EvaluationSettings,
    ExportSettings as ExportSettings,
    LearningSettings as LearningSettings,
    NetworkSettings as NetworkSettings,
    SearchSettings as SearchSettings,
    SolveSettings as SolveSettings,
    SplitSettings as SplitSettings,
    TermChoice as TermChoice,
    TuningSettings as TuningSettings,
)
from .studies.ads.series import dilution_series as dilution_series
from .studies.comparison.compare import compare as compare
from .studies.evaluate import evaluate as evaluate
from .studies.folds import compare_folds as compare_folds, evaluate_folds as evaluate_folds
from .studies.tuning.search import tune as tune

__version__: str
__all__: list[str]
