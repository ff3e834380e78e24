"""Features whose shares cancel: they overlap in the data, and the fit gave them opposite effects."""

import numpy as np

from ..prepare.recipe import Recipe
from ..types import Floats, Ints

Partners = tuple[tuple[int, ...], ...]  # for each feature, the places of those that offset it

OVERLAPPING = 0.6  # of the variance of a feature's share, that the other shares explain
OVERLAP_IN_LOG_ODDS = 1.0  # or the standard deviation of what they explain, since less of a large share is as much
PULL, CORRELATION = 0.1, 0.5  # against that share, in its regression on the others or alone, that makes a partner
LARGE = 0.5  # log-odds, both for a share and for what offsets it
CANCELLED = 1 / 3  # of a share
FEWEST_ROWS = 10
ROWS_FOR_OVERLAP = 30  # of a scored file, to stand in for the training rows of an older model file


def partners_in(shares: Floats) -> Partners:
    """From the shares of many rows."""
    centred = shares - shares.mean(axis=1, keepdims=True)
    return _partners(centred @ centred.T / max(shares.shape[1], 1), shares.shape[1])


def partners_by_covariance(recipe: Recipe, weights: Floats, covariance: Floats, rows: int) -> Partners:
    """Without rows. The inverse of the weights' covariance holds the rows' total weight, and the terms' products."""
    owned = np.zeros((len(recipe.features), len(recipe.terms)))
    for at, term in enumerate(recipe.terms):
        owned[[place for place, _ in term.factors], at] = weights[at + 1] / len(term.factors)
    products = owned @ np.linalg.pinv(covariance[1:, 1:], hermitian=True) @ owned.T
    return _partners(products / (np.linalg.pinv(covariance, hermitian=True)[0, 0] or 1), rows)


@np.errstate(all="ignore")
def _partners(products: Floats, rows: int) -> Partners:
    """`products` is the covariance of the shares."""
    size = len(products)
    if size < 2 or rows < FEWEST_ROWS:
        return ((),) * size
    spread = np.sqrt(products.diagonal())
    correlations = np.nan_to_num(products / spread / spread[:, None]).clip(-1, 1)
    np.fill_diagonal(correlations, 1)
    is_against = correlations <= -CORRELATION
    explained = np.minimum(correlations, 0).min(axis=1) ** 2
    if rows > 2 * size:  # with fewer, any feature is explained by the others
        inverse = np.linalg.inv(correlations + 1e-6 * np.eye(size))  # a penalty keeps redundant terms
        explained = 1 - (rows - 1) / (rows - size) / inverse.diagonal()
        is_against |= (inverse / inverse.diagonal()[:, None] >= PULL) & (correlations <= -PULL)
    sums = is_against * np.nan_to_num(spread)  # of each feature's partners' shares
    with_their_sum = np.vecdot(sums, correlations) / np.sqrt(np.vecdot(sums @ correlations, sums))
    overlaps = (explained >= OVERLAPPING) | (explained * spread**2 >= OVERLAP_IN_LOG_ODDS**2)
    is_offset = overlaps & (with_their_sum <= -CORRELATION)
    return tuple(tuple(np.flatnonzero(row).tolist()) for row in is_against & is_offset[:, None])


@np.errstate(over="ignore", invalid="ignore")
def offset_by(own: Floats, shares: Floats, partners: tuple[int, ...]) -> Ints:
    """For each row in which the partners cancel much of a large share, the one that does most; elsewhere -1."""
    if not partners:
        return np.full(len(own), -1)
    against = shares[list(partners)] * -np.sign(own)
    is_offset = (np.abs(own) >= LARGE) & (against.sum(axis=0) >= np.maximum(LARGE, CANCELLED * np.abs(own)))
    return np.where(is_offset, np.array(partners)[against.argmax(axis=0)], -1)
