"""Where a build of the game is run: on this machine, under an emulator, or under Wine."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import Failure, output_of

# Rust's standard library needs this function, and Wine 8 lacks it. Windows 10 has it, so it is never shipped.
BCRYPT_PRIMITIVES = """\
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
"""
WINE_SETTINGS = {
    "WINEARCH": "win64",
    # Only a missing DLL or function, and a crash, are worth printing.
    "WINEDEBUG": "-all,err+module,err+seh",
    # Wine would offer to download Mono and Gecko, add to the desktop's menus, and hold a crash open in a dialog.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=",
    # Wine's Direct3D 12 is only a layer over the same Vulkan driver.
    "WGPU_BACKEND": "vulkan",
}
WINE_START_SECONDS = 900


@dataclass(frozen=True)
class Machine:
    environment: Mapping[str, str]
    # What comes before the program in a command.
    launcher: tuple[str, ...] = ()

    def path(self, path: Path) -> str:
        """A path as the program should be given it."""
        return str(path)

    def command(self, program: Path, *arguments: str | Path) -> list[str]:
        words = (self.path(argument) if isinstance(argument, Path) else argument for argument in arguments)
        return [*self.launcher, str(program), *words]


class Wine(Machine):
    def path(self, path: Path) -> str:
        return "Z:" + str(path.absolute()).replace("/", "\\")


def plain_environment() -> dict[str, str]:
    """This process's, less what would tell the game of a checkout or of its user's files."""
    return {key: value for key, value in os.environ.items() if not key.startswith(("CARGO", "BEVY", "TILTWAY"))}


def run_unheard(environment: Mapping[str, str], *command: str) -> int:
    """Wine's services outlive the command that starts them, and would hold a pipe open."""
    nowhere = subprocess.DEVNULL
    try:
        return subprocess.call(
            command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=WINE_START_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"`{' '.join(command)}` did not end in {WINE_START_SECONDS} s") from None


def add_bcrypt_primitives(prefix: Path) -> None:
    library = prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        source = prefix / "bcryptprimitives.c"
        source.write_text(BCRYPT_PRIMITIVES)
        output_of("x86_64-w64-mingw32-gcc", "-shared", "-o", library, source, "-ladvapi32")


@contextmanager
def wine(prefix: Path, environment: Mapping[str, str]) -> Iterator[Machine]:
    """A fresh Windows in the new folder `prefix`. Whatever still runs in it at the end is stopped."""
    prefix.mkdir()
    environment = {**environment, **WINE_SETTINGS, "WINEPREFIX": str(prefix)}
    try:
        # A server that stays saves starting Windows again for each command.
        for command in (("wineserver", "--persistent"), ("wine", "wineboot", "--init")):
            if run_unheard(environment, *command) != 0:
                raise Failure(f"Wine did not start: `{' '.join(command)}` failed")
        add_bcrypt_primitives(prefix)
        yield Wine(environment, ("wine",))
    finally:
        run_unheard(environment, "wineserver", "--kill")
        run_unheard(environment, "wineserver", "--wait")
