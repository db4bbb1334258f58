"""Finds how much a Draco stream decodes to, since the decoder allocates whatever the stream asks for.

The table of attributes comes after the triangles, so those are stepped over as bitstream version 2.2 lays them out.
"""

from itertools import accumulate

from diorama.runtime.assets.gltf.byte_reader import ByteReader

_MESH_HEADER = b"DRACO\x02\x02\x01"
_HAS_METADATA = 0x8000
_STANDARD_TRAVERSAL, _VALENCE_TRAVERSAL = 0, 2
_VALENCE_CONTEXTS = 6
_TAG_PRECISION = 4096  # the probabilities of the tags add up to this
_MAX_TAGS = 256
_DOUBLE_WIDTH_TYPES = (7, 8, 10)  # integers and floats of 64 bits
_NUMBERS_PER_FACE = 16  # the decoder's tables of corners


def decoded_numbers(data: bytes) -> int:
    """Returns the most numbers that decoding a mesh makes. Raises ValueError or IndexError if it is damaged."""
    reader = ByteReader(data)
    if reader.take(len(_MESH_HEADER)) != _MESH_HEADER:
        raise ValueError
    is_edgebreaker = reader.byte()
    if int.from_bytes(reader.take(2), "little") & _HAS_METADATA:
        _skip_metadata(reader)
    faces, points, seamed = _skip_edgebreaker(reader) if is_edgebreaker else _skip_sequential(reader)
    decoders, width = reader.byte(), 0
    reader.take(3 * decoders if is_edgebreaker else 0)
    for _ in range(decoders):
        for _ in range(attributes := reader.varint()):
            _, data_type, components, _ = reader.take(4)
            reader.varint()
            width += components * (2 if data_type in _DOUBLE_WIDTH_TYPES else 1)
        reader.take(attributes)
    return faces * _NUMBERS_PER_FACE + points * (width + seamed + 1)


def _skip_metadata(reader: ByteReader) -> None:
    def skip_block() -> None:
        pending = 1
        while pending:
            for _ in range(reader.varint()):
                reader.take(reader.byte())
                reader.take(reader.varint())
            pending += reader.varint() - 1
            if pending:
                reader.take(reader.byte())  # the name of the next inner block

    for _ in range(reader.varint()):
        reader.varint()
        skip_block()
    skip_block()


def _skip_sequential(reader: ByteReader) -> tuple[int, int, int]:
    faces, points = reader.varint(), reader.varint()
    if reader.byte() == 0:
        _skip_symbols(reader, 3 * faces)
    elif 2**16 <= points < 2**21:
        for _ in range(3 * faces):
            reader.varint()
    else:
        reader.take(3 * faces * (1 if points < 2**8 else 2 if points < 2**16 else 4))
    return faces, points, 0


def _skip_edgebreaker(reader: ByteReader) -> tuple[int, int, int]:
    """Returns the faces, the most points, and the number of attributes with seams, at which a vertex may be split."""
    traversal, vertices, faces, seamed = reader.byte(), reader.varint(), reader.varint(), reader.byte()
    _, split_vertices, splits = reader.varint(), reader.varint(), reader.varint()
    for _ in range(2 * splits):
        reader.varint()
    reader.take(-(-splits // 8))
    if traversal == _STANDARD_TRAVERSAL:
        reader.take(reader.varint())
    elif traversal != _VALENCE_TRAVERSAL:
        raise ValueError
    for _ in range(1 + seamed):  # the bits of the start faces, and of each attribute's seams
        reader.byte()
        reader.take(reader.varint())
    for _ in range(_VALENCE_CONTEXTS if traversal == _VALENCE_TRAVERSAL else 0):
        _skip_symbols(reader, reader.varint())
    return faces, max(vertices + split_vertices, 3 * faces if seamed else 0), seamed


def _skip_symbols(reader: ByteReader, count: int) -> None:
    if not count:
        return
    is_tagged = reader.byte() == 0
    reader.take(0 if is_tagged else 1)
    symbols = reader.varint()
    probabilities: list[int] = []
    while len(probabilities) < symbols:
        if (first := reader.byte()) & 3 == 3:
            probabilities += [0] * ((first >> 2) + 1)
        else:
            probabilities.append(first >> 2 | int.from_bytes(reader.take(first & 3), "little") << 6)
    coded = reader.take(reader.varint())
    if is_tagged:  # each tag is the number of bits in a value, which has at least one
        if count > 8 * (len(reader.data) - reader.offset) or symbols > _MAX_TAGS:
            raise ValueError
        reader.take(-(-_sum_of_tags(coded, probabilities, count) // 8))


def _sum_of_tags(coded: bytes, probabilities: list[int], count: int) -> int:
    """Decodes symbols from an rANS stream, which is read from its end."""
    if sum(probabilities) != _TAG_PRECISION:
        raise ValueError
    starts = [0, *accumulate(probabilities)]
    tags = [tag for tag, probability in enumerate(probabilities) for _ in range(probability)]
    state_size, lowest = (coded[-1] >> 6) + 1, 4 * _TAG_PRECISION
    state = lowest + int.from_bytes(coded[-state_size:], "little") % 2 ** (8 * state_size - 2)
    unread, total = list(coded[:-state_size]), 0
    for _ in range(count):
        while state < lowest and unread:
            state = state << 8 | unread.pop()
        quotient, remainder = divmod(state, _TAG_PRECISION)
        tag = tags[remainder]
        state = quotient * probabilities[tag] + remainder - starts[tag]
        total += tag
    return total
