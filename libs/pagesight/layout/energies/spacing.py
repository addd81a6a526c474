"""Spacing (section 4.4.4): white space, distances, spread, margins and text rhythm."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.population import Population, mean, ratio, saturate

NAMES = (
    "white_space_canvas",
    "white_space_parent",
    "distance",
    "spread",
    "margin_canvas",
    "margin_parent",
    "text_spacing",
)

# The gap or margin that costs a half: the usual gutter of a web page.
GUTTER_PX = 16.0
# Probes along each side of the page. Five notice a hole of a fifth of the page.
PROBES = 5


def terms(population: Population) -> list[Floats]:
    """The terms of `NAMES`, each of shape (P,)."""
    return [
        white_space_canvas(population),
        white_space_parent(population),
        distance(population),
        spread(population),
        margin_canvas(population),
        margin_parent(population),
        text_spacing(population),
    ]


def white_space_canvas(population: Population) -> Floats:
    """The share of the page that leaves cover."""
    area = population.area
    return np.minimum(ratio(area[population.scene.leaves].sum(axis=0), area[-1]), 1)


def white_space_parent(population: Population) -> Floats:
    """The mean share of a parent that its children cover."""
    families, area = population.scene.families, population.area
    covered = np.add.reduceat(area[families.children], families.starts)
    return mean(np.minimum(covered / area[families.parents], 1))


def distance(population: Population) -> Floats:
    """How close neighbouring siblings are."""
    first, second = population.scene.neighbours
    low, high = population.low, population.high
    gap = np.maximum(low[:, first] - high[:, second], low[:, second] - high[:, first])
    return mean(_tightness(np.sqrt(np.square(np.maximum(gap, 0)).sum(axis=0))))


def spread(population: Population) -> Floats:
    """The mean distance from a grid of probes to the nearest leaf, on a page of unit sides."""
    leaves, page = population.scene.leaves, population.high[:, -1:]
    probes = ((np.arange(PROBES, dtype=np.float32) + 0.5) / PROBES)[:, None, None, None]
    before, after = population.low[:, leaves] / page, population.high[:, leaves] / page
    squared = np.square(np.maximum(np.maximum(before - probes, probes - after), 0))
    nearest = (squared[:, None, 0] + squared[None, :, 1]).min(axis=2)
    return mean(np.minimum(np.sqrt(nearest), 1).reshape(PROBES**2, -1))


def margin_canvas(population: Population) -> Floats:
    """How close the outermost leaves are to the page's four edges."""
    leaves, low, high = population.scene.leaves, population.low, population.high
    margins = [low[:, leaves].min(axis=1), high[:, -1] - high[:, leaves].max(axis=1)]
    return mean(_tightness(np.concatenate(margins)))


def margin_parent(population: Population) -> Floats:
    """How close the outermost children are to each parent's four edges."""
    children, starts, parents = population.scene.families
    low, high = population.low, population.high
    before = np.minimum.reduceat(low[:, children], starts, axis=1) - low[:, parents]
    after = high[:, parents] - np.maximum.reduceat(high[:, children], starts, axis=1)
    return mean(mean(_tightness(np.concatenate([before, after]))))


def text_spacing(population: Population) -> Floats:
    """How uneven the vertical gaps are between neighbouring texts that are stacked."""
    first, second = population.scene.text_neighbours
    (left, top), (right, bottom) = population.low, population.high
    gap = top[second] - bottom[first]
    stacked = (gap >= 0) & (left[second] < right[first]) & (left[first] < right[second])
    count = stacked.sum(axis=0, dtype=np.float32)
    usual = ratio((gap * stacked).sum(axis=0), count)
    return saturate(ratio((np.abs(gap - usual) * stacked).sum(axis=0), count), GUTTER_PX)


def _tightness(gap: Floats) -> Floats:
    return 1 - saturate(np.maximum(gap, 0), GUTTER_PX)
