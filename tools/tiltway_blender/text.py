"""Writes TOML, which Python's own library only reads."""

import json
from collections.abc import Mapping, Sequence

DECIMALS = 5


def value(item: object) -> str:
    if isinstance(item, bool | int | str):
        return json.dumps(item, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(item, float):
        return f"{round(item, DECIMALS) + 0.0:.{DECIMALS}f}".rstrip("0").rstrip(".")
    if isinstance(item, Mapping):
        return "{ " + ", ".join(pairs(item)) + " }" if item else "{}"
    if not isinstance(item, Sequence):
        raise TypeError(f"TOML cannot hold {item!r}")
    if item and isinstance(item[0], Mapping):
        return "[\n" + "".join(f"  {value(row)},\n" for row in item) + "]"
    return "[" + ", ".join(map(value, item)) + "]"


def pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{key} = {value(item)}" for key, item in table.items()]
