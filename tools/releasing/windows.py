"""Checks that a Windows program has an icon, and starts on a Windows 10 with nothing installed."""

import struct
from pathlib import Path

from . import Failure

# The DLLs that every edition of Windows 10 has, and that a game might import. Add one only after looking it up.
# Visual C++'s runtime, MinGW's own DLLs and Vulkan's loader are not among them.
SYSTEM_DLLS = """
    advapi32 avrt bcrypt bcryptprimitives cfgmgr32 combase comctl32 comdlg32 crypt32 d2d1 d3d11 d3d12 d3dcompiler_47
    dbghelp dcomp dinput8 dwmapi dwrite dxgi gdi32 hid imm32 iphlpapi kernel32 kernelbase mmdevapi mpr msvcrt mswsock
    netapi32 ntdll ole32 oleacc oleaut32 opengl32 pdh powrprof propsys psapi rpcrt4 secur32 setupapi shcore shell32
    shlwapi sspicli ucrtbase uiautomationcore user32 userenv uxtheme version windowscodecs winmm ws2_32 wtsapi32
    xinput1_4 xinput9_1_0
"""
# Windows maps these names to its own DLLs.
API_SET_PREFIX = "api-ms-win-"

# From the PE format.
MAGIC_64_BIT = 0x20B
IMPORT_TABLE, RESOURCE_TABLE = 1, 2
NEEDED_RESOURCES = {"icon": 14, "version": 16}


class Program:
    """A 64-bit program in the PE format. A file that is not one raises `ValueError` or `struct.error`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        (header,) = struct.unpack_from("<I", data, 0x3C)
        signature, section_count, optional_size, magic = struct.unpack_from("<4s2xH12xH2xH", data, header)
        if (data[:2], signature, magic) != (b"MZ", b"PE\0\0", MAGIC_64_BIT):
            raise ValueError("its header is wrong")
        optional_header = header + 24
        self.tables = optional_header + 112
        starts = (optional_header + optional_size + 40 * index for index in range(section_count))
        self.sections: list[tuple[int, int, int]] = [struct.unpack_from("<12xIII", data, start) for start in starts]

    def offset(self, address: int) -> int:
        """Where in the file an address of the loaded program lies."""
        for start, size, offset in self.sections:
            if start <= address < start + size:
                return offset + address - start
        raise ValueError("an address is in no section")

    def table(self, index: int) -> int | None:
        (address,) = struct.unpack_from("<I", self.data, self.tables + 8 * index)
        return self.offset(address) if address else None

    def imported_dlls(self) -> set[str]:
        names: set[str] = set()
        entry = self.table(IMPORT_TABLE)
        while entry and (address := struct.unpack_from("<12xI", self.data, entry)[0]):
            start = self.offset(address)
            names.add(self.data[start : self.data.index(b"\0", start)].decode().lower())
            entry += 20
        return names

    def resource_types(self) -> set[int]:
        root = self.table(RESOURCE_TABLE)
        if root is None:
            return set()
        count = sum(struct.unpack_from("<12xHH", self.data, root))
        return {struct.unpack_from("<I", self.data, root + 16 + 8 * index)[0] for index in range(count)}


def comes_with_windows(dll: str) -> bool:
    return dll.startswith(API_SET_PREFIX) or dll.removesuffix(".dll") in SYSTEM_DLLS.split()


def check(binary: Path) -> None:
    try:
        program = Program(binary.read_bytes())
        dlls, resources = program.imported_dlls(), program.resource_types()
    except (ValueError, struct.error):
        raise Failure(f"{binary} is not a 64-bit Windows program") from None
    if foreign := sorted(dll for dll in dlls if not comes_with_windows(dll)):
        advice = "Link statically, or see SYSTEM_DLLS in tools/releasing/windows.py"
        raise Failure(f"{binary} needs {', '.join(foreign)}, which a tester's Windows may lack. {advice}")
    for name, kind in NEEDED_RESOURCES.items():
        if kind not in resources:
            raise Failure(f"{binary} has no {name}. build.rs embeds it, if it finds windres or rc.exe")
