"""Distances between genotypes: Hamming, and the expected variation distance."""

import numpy as np

from genopheno.compiled import kernel, pointer

MOST_ITEMS = 20_000
"""The most items whose distances are computed pair by pair: 1.6 GB of them."""


def refuse_if_too_many_pairs(items: int) -> None:
    """Raise if the distances of all pairs of so many items would be too large to hold."""
    if items > MOST_ITEMS:
        raise ValueError(
            f"{items:,} items have {items * (items - 1) // 2:,} distances, and the limit is "
            f"{MOST_ITEMS:,} items: take several smaller samples with chain_referral_sample"
        )


def hamming_distances(genotypes: np.ndarray) -> np.ndarray:
    """Return the number of genes in which each pair differs, in condensed order."""
    return _summed_steps(genotypes, np.ones(genotypes.shape[1]), 0.0)


def variation_steps(sizes: np.ndarray, rates: np.ndarray) -> tuple[float, np.ndarray]:
    """Return -log10 of the chance that no gene changes, and what each changed gene adds to it."""
    mutable = sizes > 1
    if np.any(mutable & ((rates == 0) | (rates == 1))):
        raise ValueError(
            "at a mutation_rate of 0 or 1 some genotypes cannot reach each other, so their "
            "expected variation distance is undefined: use a rate in between"
        )
    steps = np.zeros(len(sizes))
    steps[mutable] = np.log10((sizes[mutable] - 1) * (1 - rates[mutable]) / rates[mutable])
    return float(-np.log10(1 - rates).sum()), steps


def variation_distances(genotypes: np.ndarray, sizes: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Return log10 of the expected number of mutations to turn one of each pair into the other.

    This is Definition 3.3 of Seaton (2013), and Eq. 3.2 for any gene space: the inverse of the
    product of q / (k - 1) over genes that differ and 1 - q over the rest. Equal genotypes give 0.
    """
    unchanged, steps = variation_steps(sizes, rates)
    return _summed_steps(genotypes, steps, unchanged)


def _summed_steps(genotypes: np.ndarray, steps: np.ndarray, start: float) -> np.ndarray:
    # Genes are counted in groups of equal step, since adding in gene order would split true ties.
    refuse_if_too_many_pairs(len(genotypes))
    order = np.argsort(steps, kind="stable")
    distinct, counts = np.unique(steps, return_counts=True)
    columns = np.ascontiguousarray(genotypes.T[order], np.int32)
    distances = np.empty(len(genotypes) * (len(genotypes) - 1) // 2)
    scratch = np.empty((2, len(genotypes)), np.int32)
    done = 0
    for first in range(0, len(genotypes), 256):  # returning to Python lets Ctrl-C in
        done += _fill(columns, distinct, counts, start, first, scratch, distances[done:])
    return distances


@kernel
def _fill(
    columns: np.ndarray,
    steps: np.ndarray,
    counts: np.ndarray,
    start: float,
    first: int,
    scratch: np.ndarray,
    distances: np.ndarray,
) -> int:
    """Fill the distances from 256 genotypes to all later ones, and return how many those are."""
    items, done = columns.shape[1], 0
    in_group, in_all = pointer(scratch[0]), pointer(scratch[1])
    for i in range(first, min(first + 256, items)):
        later, row, gene = items - i - 1, pointer(distances[done:]), 0
        for j in range(later):
            row[j], in_all[j], in_group[j] = start, 0, 0
        for group in range(len(steps)):
            for _ in range(counts[group]):
                own, others = columns[gene, i], pointer(columns[gene, i + 1 :])
                for j in range(later):
                    in_group[j] += others[j] != own
                gene += 1
            step = steps[group]
            for j in range(later):
                row[j] += in_group[j] * step
                in_all[j] += in_group[j]
                in_group[j] = 0
        for j in range(later):
            row[j] = row[j] if in_all[j] else 0.0
        done += later
    return done
