"""What a gene's description and symbol say."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from gopredict.compute.panels import max_times_panel, spread_product, times_panel
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    column_dots,
    column_sizes,
    compact,
    in_columns,
    mask_of,
    row_sizes,
    scaled,
    unit_rows,
)
from gopredict.ranker.providers.provider import Feature, Provider, leading, telling
from gopredict.ranker.side import Block, Knowledge, TrainingSide, by_rarity, incidence, words_of

# A family of genes shares the start of its symbols: SLC25A1 gives SLC, SLC25 and SLC25A.
_PARTS = re.compile(r"[a-z]{2,}|\d+|[a-z]")
_FAMILY = "*"
_STEM = 6
_FILLERS = {"a", "an", "and", "by", "for", "from", "in", "is", "of", "or", "that", "the", "to", "with"}


class Description(Provider):
    kind = "description"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return any(_descriptions(side.train))

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        train, self.texts = side.train, _descriptions(side.train)
        tokens, self.tokens = incidence(_tokens(gene, text) for gene, text in zip(train.genes, self.texts))
        self.knowledge = Knowledge(in_columns(tokens, column_sizes(tokens) > 1))
        self.profiles = by_rarity(self.knowledge.labels, 1.5)
        self.columns = compact(self.profiles.T)
        stems = incidence([word[:_STEM] for word in words_of(text)] for text in (*self.texts, *train.ontology.names))[0]
        rarity = np.log(stems.shape[0] / np.maximum(column_sizes(stems), 1))
        self.stems = compact(stems[: len(self.texts)])
        self.term_stems = unit_rows(scaled(compact(stems[len(self.texts) :]), columns=rarity))
        self.term_stems.data **= 2

    def features(self, block: Block) -> Iterator[Feature]:
        k, shared = self.knowledge, block.shared(block.holders, self.knowledge)
        centroids = spread_product(block.holders, self.profiles) / block.sizes
        yield Feature("description like the term's genes", times_panel(self.profiles, centroids), scaled=True)
        yield Feature("description like relatives'", block.like_relatives(self.profiles, self.columns), scaled=True)
        yield Feature("best word", max_times_panel(k.labels, shared / k.divisors), scaled=True)
        covered = times_panel(self.stems, block.spread(self.term_stems[block.own]))
        yield Feature("description like the term's name", covered, scaled=True)
        yield Feature("term's name in descriptions", column_dots(covered, block.known) / block.sizes)
        yield Feature("words", row_sizes(k.labels)[:, None])

    @cached_property
    def readable(self) -> Array:
        return np.array([_FILLERS.isdisjoint(token.split()) for token in self.tokens], np.float32)

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        k, shared = self.knowledge, block.shared(block.holders, self.knowledge)
        covered = times_panel(self.stems[genes], block.spread(self.term_stems[block.own]))[
            np.arange(len(genes)), columns
        ]
        best = leading(k.labels, telling(shared, k) * self.readable[:, None], genes, columns)
        return [
            "its description resembles the term's name"
            if share > 0.5
            else "".join(self._reason(token, shared[token, column]) for token in tokens)
            for share, tokens, column in zip(covered, best, columns)
        ]

    def _reason(self, token: int, shared: float) -> str:
        text = self.tokens[token]
        what = (
            f"its symbol starts with {text[:-1].upper()}" if text[-1] == _FAMILY else f"its description says '{text}'"
        )
        return f"{what}, as for {shared:.0f} of the term's genes"


def _descriptions(train: Annotations) -> list[str]:
    """They are rewritten as functions are found. So a hold-out's cut hides them all, and a wiped gene loses its own."""
    described, listed = train.aliases.described, mask_of(train.gene, len(train.genes)) & (not train.cut)
    return [described.get(gene, ("", ""))[1] if own else "" for gene, own in zip(train.genes, listed.tolist())]


def _tokens(symbol: str, description: str) -> list[str]:
    words, parts = words_of(description), _PARTS.findall(symbol.lower()) if description else []
    families = ["".join(parts[:count]) + _FAMILY for count in range(1, min(len(parts), 3) + 1)]
    return [*words, *map(" ".join, pairwise(words)), *families]
