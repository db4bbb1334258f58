"""Reads bytes and variable-length numbers from compressed data."""


class ByteReader:
    """Raises IndexError past the end of the data, and ValueError for a number that is too long."""

    def __init__(self, data: bytes, offset: int = 0) -> None:
        self.data = data
        self.offset = offset

    def byte(self) -> int:
        self.offset += 1
        return self.data[self.offset - 1]

    def take(self, count: int) -> bytes:
        self.offset += count
        if self.offset > len(self.data):
            raise IndexError
        return self.data[self.offset - count : self.offset]

    def varint(self) -> int:
        """Reads an unsigned LEB128 number of up to 32 bits."""
        value = 0
        for shift in range(0, 35, 7):
            value |= ((byte := self.byte()) & 127) << shift
            if byte < 128:
                return value & 0xFFFFFFFF
        raise ValueError
