# Paths count from `data`.
data: ../../data-samples
obo: go.obo.gz
gaf: human-2014.gaf.gz
truth: human-2019.gaf.gz
edges: [interactions.tsv.gz]
profiles: []
attributes: [interpro.tsv.gz, pfam.tsv.gz, prosite.tsv.gz]
sequences: human.fasta.gz
reference:
  - {gaf: mouse-2014.gaf.gz, sequences: mouse.fasta.gz}
# A name on the Hugging Face hub, such as facebook/esm2_t6_8M_UR50D, or a folder. It needs the extra `embed`.
language_model: null
aspects: [MF, CC]
shards: 3
