"""Counts unguards by a transfer matrix, as a second opinion that shares no code with the solver."""

from collections import defaultdict

Graph = dict[int, set[int]]


def read_dimacs(text: str) -> Graph:
    graph: Graph = {}
    for kind, *words in map(str.split, text.splitlines()):
        if kind == "p":
            graph = {vertex: set() for vertex in range(1, int(words[1]) + 1)}
        elif kind == "e":
            one, other = map(int, words)
            graph[one].add(other)
            graph[other].add(one)
    return graph


def by_component(graph: Graph) -> list[int]:
    """The vertices in rising order within each component, which keeps the states few."""
    order: list[int] = []
    left = set(graph)
    while left:
        component = fresh = {min(left)}
        while fresh := {other for vertex in fresh for other in graph[vertex]} - component:
            component = component | fresh
        order += sorted(component)
        left -= component
    return order


def count_unguards(graph: Graph, pieces: int) -> int:
    # A polynomial in the number of pieces is one integer, with so many bits for each coefficient.
    width = pieces * len(graph).bit_length() + 1
    truncation = (1 << width * (pieces + 1)) - 1
    # A state is the set of later vertices that are guarded.
    counts = {0: 1}
    for vertex in by_component(graph):
        own = 1 << vertex
        later = sum(1 << other for other in graph[vertex] if other > vertex)
        following: dict[int, int] = defaultdict(int)
        for state, count in counts.items():
            following[state & ~own] += count
            if not state & own:
                following[state | later] += count << width & truncation
        counts = following
    return counts[0] >> width * pieces
