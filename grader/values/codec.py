"""Values as they would arrive from student code, without the process in between."""

from .decoding import Decoder
from .encoding import Encoder


class Codec:
    """For values that may take `room` bytes between them."""

    def __init__(self, room: int) -> None:
        self._encoder, self._decoder = Encoder(room), Decoder(room)

    def passed_through(self, value: object) -> object:
        return self._decoder.decode(b"".join(self._encoder.encode(value)))


def plain(value: object) -> object:
    return Codec(1 << 62).passed_through(value)
