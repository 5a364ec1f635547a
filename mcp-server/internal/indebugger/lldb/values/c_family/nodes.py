"""Walks over the nodes of the standard library's linked containers, on raw memory."""
from __future__ import annotations

from typing import Callable

from ...errors import Corrupt
from ..memory import LinkReader, Program

Nodes = Callable[[int, int], list[int]]  # the addresses of `count` nodes from index `start`

_LONGEST_WALK = 20_000_000  # a garbage length over a cycle must end too
DEEPEST_TREE = 128


def _follow(program: Program, node: int, link_offset: int, skip: int, count: int) -> list[int]:
    if skip > _LONGEST_WALK:
        raise Corrupt(f"more than {_LONGEST_WALK} links away")
    word, nodes = LinkReader(program).word, []
    for _ in range(skip):
        node = word(node + link_offset)
    for _ in range(count):
        nodes.append(node)
        node = word(node + link_offset)
    return nodes


def list_nodes(program: Program, first: int, last: int, length: int, next_word: int = 0) -> Nodes:
    """A node starts with its two links, in either order."""
    def nodes(start: int, count: int) -> list[int]:
        after = length - start - count
        if start <= after:
            return _follow(program, first, next_word * program.word_size, start, count)
        return _follow(program, last, (1 - next_word) * program.word_size, after, count)[::-1]
    return nodes


def chain_nodes(program: Program, first: int) -> Nodes:
    return lambda start, count: _follow(program, first, 0, start, count)


def chain_length(program: Program, first: int, limit: float, end: int = 0) -> int:
    """Count the nodes of a singly linked list, up to a limit. A cycle comes back to the checkpoint, which moves ever more seldom."""
    word, node, checkpoint, length = LinkReader(program).word, first, 0, 0
    while node != end and length < limit:
        length += 1
        if length & (length - 1) == 0:
            checkpoint = node
        node = word(node)
        if node == checkpoint:
            raise Corrupt("its links form a cycle")
    return length


def tree_nodes(program: Program, root: int, length: int, left_word: int = 2) -> Nodes:
    left, right = left_word * program.word_size, (left_word + 1) * program.word_size

    def in_order(near: int, far: int, skip: int, count: int) -> list[int]:
        if skip > _LONGEST_WALK:
            raise Corrupt(f"more than {_LONGEST_WALK} links away")
        word, node = LinkReader(program).word, root
        path: list[int] = []
        nodes: list[int] = []
        for index in range(skip + count):
            while node:
                path.append(node)
                node = word(node + near)
                if node and len(path) > DEEPEST_TREE:
                    raise Corrupt("its links form a cycle")
            if not path:
                raise Corrupt(f"invalid length {length}")
            node = path.pop()
            if index >= skip:
                nodes.append(node)
            node = word(node + far)
        return nodes

    def nodes(start: int, count: int) -> list[int]:
        after = length - start - count
        return in_order(left, right, start, count) if start <= after else in_order(right, left, after, count)[::-1]
    return nodes
