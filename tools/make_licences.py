#!/usr/bin/env python3
"""Writes the licences of the crates and fonts that the game includes on one platform."""

import argparse
import sys
from pathlib import Path

from releasing import Failure, licences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="Rust's name for the platform, such as wasm32-unknown-unknown")
    parser.add_argument("file", type=Path, help="the text file to write")
    options = parser.parse_args()
    try:
        options.file.write_text(licences.notices(licences.metadata(options.target)), encoding="utf-8")
    except (Failure, OSError) as failure:
        sys.exit(f"No licences were written: {failure}")


if __name__ == "__main__":
    main()
