"""Reading the text files that people give us, and saying what is wrong with them."""

import codecs
import re
from pathlib import Path

MAX_DOCUMENT_BYTES = 1 << 30

_ESCAPE_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class InputError(Exception):
    """Bad usage or input. The commands print it as one line and exit 2."""

    def __init__(self, cause: str, path: str | Path | None = None, place: str | None = None) -> None:
        super().__init__(cause, path, place)
        self.cause, self.path, self.place = cause, path, place

    def __str__(self) -> str:
        return printable(": ".join(str(part) for part in (self.path, self.place, self.cause) if part))


def detect_encoding(head: bytes) -> str:
    """The codec for a file that starts with these bytes, by its byte order mark or its pattern of NULs."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2], head[1:200:2]
    if odd.count(0) > len(odd) / 2 and not even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and odd and not odd.count(0):
        return "utf-16-be"
    return "utf-8"


def decode_text(data: bytes) -> str:
    """Text with `\\n` line ends, however it was saved. Bytes that are not UTF-8 are read as Windows-1252."""
    encoding = detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        only_cut_short = error.reason == "unexpected end of data"
        text = data.decode("cp1252" if encoding == "utf-8" and not only_cut_short else encoding, errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | Path, max_bytes: int = MAX_DOCUMENT_BYTES) -> str:
    """A whole file as text, or an `InputError` that names it."""
    try:
        with open(path, "rb") as file:
            data = bytearray()
            while len(data) <= max_bytes and (block := file.read(1 << 20)):
                data += block
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    if len(data) > max_bytes:
        raise InputError(f"larger than the limit of {max_bytes >> 20} MiB", path)
    return decode_text(bytes(data))


def printable(text: str) -> str:
    """Someone else's text on one line, safe for a terminal: no escape codes, line breaks or reordering marks."""
    if text.isprintable():
        return text
    words = " ".join(_ESCAPE_CODES.sub("", text).split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in words)
