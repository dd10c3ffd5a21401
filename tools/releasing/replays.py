"""The shipped replays, and false ones that a check of them must refuse."""

import struct
import zlib
from pathlib import Path

from . import ROOT

STAGES = ROOT / "stages"
# The signature, and the version of the format. src/replay/file.rs has the rest.
START = b"TILTWAY REPLAY\n\x01"
CHECKSUM_BYTES = 4


def shipped(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.replay"))


def stage_of(replay: Path) -> Path:
    """`NAME.toml`, for both `NAME.replay` and `NAME.KIND.replay`."""
    own = replay.with_suffix(".toml")
    return own if own.exists() else replay.with_suffix("").with_suffix(".toml")


class Contents:
    """A replay's inflated postcard, and where some of its fields lie."""

    def __init__(self, replay: Path) -> None:
        body = replay.read_bytes()[len(START) + CHECKSUM_BYTES :]
        self.data = zlib.decompress(body, wbits=-15)
        self.position = 0
        self.physics = self.read_number()
        self.read_number()  # The fingerprint.
        self.skip_list()  # The stage's name.
        if self.read_number():
            self.skip_list()  # Its id.
        self.skip_list()  # Its path.
        if self.read_number():
            self.read_number()  # The outcome.
        self.time_position = self.position
        self.position += struct.calcsize("<d")
        for _ in range(8):
            self.read_number()  # The ticks, score, warp, hash and four marks.
        ticks = self.read_number()
        self.middle_input_position = self.position + ticks // 2

    def read_number(self) -> int:
        """Seven bits to a byte, with the lowest first."""
        number, shift = 0, 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            number |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return number

    def skip_list(self) -> None:
        length = self.read_number()
        self.position += length

    def file_with(self, position: int, replacement: bytes) -> bytes:
        """A whole file with a true checksum, so that only the simulation can find it false."""
        plain = self.data[:position] + replacement + self.data[position + len(replacement) :]
        packer = zlib.compressobj(wbits=-15)
        body = packer.compress(plain) + packer.flush()
        return START + struct.pack("<I", zlib.crc32(body, START[-1])) + body

    def with_a_quicker_time(self) -> bytes:
        (time,) = struct.unpack_from("<d", self.data, self.time_position)
        return self.file_with(self.time_position, struct.pack("<d", time - 0.001))

    def with_another_input(self) -> bytes:
        """The stick is stored as changes, so this moves it sideways for the second half of the run."""
        change = (self.data[self.middle_input_position] + 1) % 256
        return self.file_with(self.middle_input_position, bytes([change]))
