"""An organism's files, from the Gene Ontology, UniProt and STRING."""
