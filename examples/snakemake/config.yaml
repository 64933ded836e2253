# Paths count from `data`.
data: ../../data-samples
obo: go.obo.gz
gaf: human-2014.gaf.gz
truth: human-2019.gaf.gz
edges: [interactions.tsv.gz]
profiles: []
attributes: [interpro.tsv.gz, pfam.tsv.gz, prosite.tsv.gz]
aspects: [MF, CC]
shards: 3
