import struct
import tempfile
import unittest
from pathlib import Path

from releasing import Failure, windows

ICON, VERSION = 14, 16
SECTION_ADDRESS, SECTION_OFFSET = 0x1000, 0x200


def program(dlls, resources):
    """A PE file with one section, which holds the names of the DLLs, the import table and the types of resource."""
    section, entries = b"", b""
    for dll in dlls:
        entries += struct.pack("<12xI4x", SECTION_ADDRESS + len(section))
        section += dll.encode() + b"\0"
    import_table = SECTION_ADDRESS + len(section)
    section += entries + bytes(20)
    resource_table = SECTION_ADDRESS + len(section) if resources else 0
    section += struct.pack("<14xH", len(resources)) + b"".join(struct.pack("<I4x", kind) for kind in resources)
    headers = struct.pack("<2s58xI", b"MZ", 64) + struct.pack("<4sHH12xH2x", b"PE", 0x8664, 1, 240)
    headers += struct.pack("<H110x8xI4xI4x104x", 0x20B, import_table, resource_table)
    headers += struct.pack("<12xIII16x", SECTION_ADDRESS, len(section), SECTION_OFFSET)
    return headers.ljust(SECTION_OFFSET, b"\0") + section


def check(data):
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "tiltway.exe")
        binary.write_bytes(data)
        windows.check(binary)


class WindowsProgram(unittest.TestCase):
    def test_one_that_needs_only_windows_passes(self):
        data = program(["KERNEL32.dll", "api-ms-win-core-synch-l1-2-0.dll"], [ICON, VERSION])
        self.assertEqual(windows.Program(data).imported_dlls(), {"kernel32.dll", "api-ms-win-core-synch-l1-2-0.dll"})
        check(data)

    def test_one_that_needs_a_runtime_is_refused(self):
        for dll in ("VCRUNTIME140.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll", "vulkan-1.dll"):
            with self.assertRaisesRegex(Failure, f"needs {dll.lower()},"):
                check(program(["kernel32.dll", dll], [ICON, VERSION]))

    def test_one_with_no_icon_or_version_is_refused(self):
        for resources, missing in (([], "icon"), ([VERSION], "icon"), ([ICON], "version")):
            with self.assertRaisesRegex(Failure, f"has no {missing}"):
                check(program(["kernel32.dll"], resources))

    def test_another_file_or_one_cut_short_is_refused(self):
        whole = program(["kernel32.dll"], [ICON, VERSION])
        for data in (b"", b"\x7fELF" + bytes(999), whole[:100], whole[: SECTION_OFFSET + 5], whole[:-10]):
            with self.assertRaisesRegex(Failure, "not a 64-bit Windows program"):
                check(data)
