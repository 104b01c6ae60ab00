"""Values as they would arrive from student code, without the process in between."""

from .decoding import Decoder
from .encoding import Encoder


class Codec:
    """Encodes values and decodes them again. Together they may take `room` bytes."""

    def __init__(self, room: int) -> None:
        self._encoder, self._decoder = Encoder(room), Decoder(room)

    def passed_through(self, value: object) -> object:
        return self._decoder.decode(b"".join(self._encoder.encode(value)))


def plain(value: object) -> object:
    """The value as plain data, whatever its size."""
    return Codec(1 << 62).passed_through(value)
