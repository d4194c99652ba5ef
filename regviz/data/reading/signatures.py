"""Telling a file's format from its first bytes."""

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(start: bytes) -> bool:
    return start.startswith((ZIP, OLD_EXCEL))


def is_parquet(start: bytes) -> bool:
    """A text file may begin with these letters too, but has no NUL."""
    return start.startswith(b"PAR1") and b"\0" in start
