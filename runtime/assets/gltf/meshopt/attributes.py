"""Decodes meshopt's ATTRIBUTES streams, versions 0 and 1. Raises ValueError or IndexError for a damaged one."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from diorama.runtime.geometry.rotations import Array

_GROUP = 16  # the deltas of one byte of this many elements share a width
_VERSION_0_WIDTHS = (0, 2, 4, 8)  # in bits, by a group's two header bits
_VERSION_1_WIDTHS = ((0, 1, 2, 4), (1, 2, 4, 8))  # by the control mode, and then the same
_ALL_ZERO, _LITERAL = 2, 3  # the other control modes
_SHIFTS = {1: range(8), 2: (6, 4, 2, 0), 4: (4, 0)}  # of the deltas in a byte, in order
_UNPACKED = {
    width: ((np.arange(256)[:, None] >> np.array(shifts)) & (2**width - 1)).astype(np.uint8)
    for width, shifts in _SHIFTS.items()
}
# A delta with every bit set is a sentinel: its real value is a whole byte that follows the group.
_SENTINEL_COUNTS = {width: bytes((it == 2**width - 1).sum(axis=1).tolist()) for width, it in _UNPACKED.items()}


def decode_attributes(data: bytes, count: int, stride: int) -> Array:
    """Returns a row of bytes for each element."""
    if data[0] not in (0xA0, 0xA1) or stride % 4 or not 0 < stride <= 256:
        raise ValueError
    version = data[0] & 1
    tail_size = stride + version * stride // 4
    groups, end = _find_groups(data, count, stride, version)
    if len(data) - end != max(tail_size, 24 if version else 32):
        raise ValueError
    tail = data[-tail_size:]
    deltas = _unpack(data, groups, stride * -(-count // _GROUP)).reshape(stride, -1)[:, :count]
    rows = np.empty((count, stride), np.uint8)
    for channel, start in enumerate(range(0, stride, 4)):
        mode = tail[stride + channel] if version else 0
        rows[:, start : start + 4] = _accumulate(deltas[start : start + 4].T.copy(), tail[start : start + 4], mode)
    return rows


def _find_groups(data: bytes, count: int, stride: int, version: int) -> tuple[dict[int, list[int]], int]:
    """Walks the stream, and returns where its groups are and where they end.

    For each width it lists pairs: a group's number, counted byte by byte of the element, and its offset in the data.
    """
    groups: dict[int, list[int]] = {1: [], 2: [], 4: [], 8: []}
    block_size, groups_per_byte, offset = min(8192 // stride & ~15, 256), -(-count // _GROUP), 1
    for first in range(0, count, block_size):
        elements = min(count - first, block_size)
        group_count = -(-elements // _GROUP)
        controls, offset = offset, offset + version * stride // 4
        for byte in range(stride):
            control = data[controls + byte // 4] >> byte % 4 * 2 & 3 if version else 0
            number = byte * groups_per_byte + first // _GROUP
            if control == _LITERAL:
                for group in range(group_count):
                    groups[8] += number + group, offset + group * _GROUP
                offset += elements
            elif control != _ALL_ZERO:
                widths = _VERSION_1_WIDTHS[control] if version else _VERSION_0_WIDTHS
                header_size = -(-group_count // 4)
                header = int.from_bytes(data[offset : offset + header_size], "little")
                offset += header_size
                for group in range(group_count if header or widths[0] else 0):
                    if width := widths[header >> 2 * group & 3]:
                        groups[width] += number + group, offset
                        packed = data[offset : offset + 2 * width]
                        offset += 2 * width + (0 if width == 8 else sum(packed.translate(_SENTINEL_COUNTS[width])))
        if offset > len(data):
            raise ValueError
    return groups, offset


def _unpack(data: bytes, groups: dict[int, list[int]], group_count: int) -> Array:
    stream = np.frombuffer(data, np.uint8)
    deltas = np.zeros((group_count, _GROUP), np.uint8)
    for width, pairs in groups.items():
        numbers, offsets = np.array(pairs, int).reshape(-1, 2).T
        values = sliding_window_view(stream, 2 * width)[offsets]
        if width < 8:
            values = _UNPACKED[width][values].reshape(-1, _GROUP)
            is_sentinel = values == 2**width - 1
            ranks = is_sentinel.cumsum(axis=1, dtype=np.uint8)[is_sentinel]
            values[is_sentinel] = stream[(offsets + 2 * width - 1).repeat(is_sentinel.sum(axis=1)) + ranks]
        deltas[numbers] = values
    return deltas


def _accumulate(deltas: Array, baseline: bytes, mode: int) -> Array:
    """Turns the deltas of one channel of four bytes into its values."""
    if mode & 15 == 2:
        words, turn = deltas.view("<u4"), mode >> 4
        words = words >> turn | words << (32 - turn) % 32
        return (np.bitwise_xor.accumulate(words) ^ np.frombuffer(baseline, "<u4")).view(np.uint8)
    if mode > 1:
        raise ValueError
    zigzags = deltas.view("<u2" if mode else np.uint8)
    steps = zigzags >> 1 ^ -(zigzags & 1)
    return (steps.cumsum(axis=0, dtype=steps.dtype) + np.frombuffer(baseline, steps.dtype)).view(np.uint8)
