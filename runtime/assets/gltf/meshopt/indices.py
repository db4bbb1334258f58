"""Decodes meshopt's TRIANGLES and INDICES streams. Raises ValueError or IndexError for a damaged one."""

from array import array
from collections import deque

import numpy as np

from diorama.runtime.assets.gltf.byte_reader import ByteReader
from diorama.runtime.geometry.rotations import Array

_FIFO_SIZE = _TABLE_SIZE = 16
_EXPLICIT = 15  # in a half of a code, it means that the index follows in full


def decode_triangles(data: bytes, count: int) -> Array:
    if data[0] != 0xE1 or count % 3 or len(data) < 1 + count // 3 + _TABLE_SIZE:
        raise ValueError
    extra, table = ByteReader(data, 1 + count // 3), data[-_TABLE_SIZE:]
    edges: deque[tuple[int, int]] = deque(maxlen=_FIFO_SIZE)  # the most recent first
    vertices: deque[int] = deque(maxlen=_FIFO_SIZE)
    indices = array("q")
    unused = last = 0  # the next vertex that has not appeared, and the last that was written in full
    for code in data[1 : 1 + count // 3]:
        edge, third = code >> 4, code & 15
        if edge < 15:
            a, b = edges[edge]
            if 0 < third < 13:
                c = vertices[third]
            else:
                if third:
                    c = last = last + (_unzigzag(extra.varint()) if third == _EXPLICIT else -1 if third == 13 else 1)
                else:
                    c, unused = unused, unused + 1
                vertices.appendleft(c)
        else:
            pair = table[third] if third < 14 else extra.byte()
            if third >= 14 and not pair:
                unused = 0
            sources, corners = (_EXPLICIT if third == 15 else 0, pair >> 4, pair & 15), []
            for source in sources:
                if source == _EXPLICIT:
                    last += _unzigzag(extra.varint())
                corners.append(last if source == _EXPLICIT else vertices[source - 1] if source else unused)
                unused += not source
            vertices.extendleft(it for it, source in zip(corners, sources, strict=True) if source in (0, _EXPLICIT))
            a, b, c = corners
            edges.appendleft((b, a))
        edges.extendleft(((c, b), (a, c)))
        indices.extend((a, b, c))
    if extra.offset != len(data) - _TABLE_SIZE:
        raise ValueError
    return np.array(indices)


def decode_indices(data: bytes, count: int) -> Array:
    if data[0] != 0xD1:
        raise ValueError
    reader, baselines, indices = ByteReader(data, 1), [0, 0], array("q")
    for _ in range(count):
        value = reader.varint()
        baselines[value & 1] += _unzigzag(value >> 1)
        indices.append(baselines[value & 1])
    if reader.offset != len(data) - 4:
        raise ValueError
    return np.array(indices)


def _unzigzag(value: int) -> int:
    return value >> 1 ^ -(value & 1)
