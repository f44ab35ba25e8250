"""How much we read before refusing. docs/inputs.md states the same figures."""

MIB = 1 << 20

FILE_BYTES = 16 << 30  # one result file, unpacked
IN_MEMORY_BYTES = 1 << 30  # what cannot be streamed: a JSON document, stdin, an archive inside an archive
PACKING_RATIO = 200  # real results pack 10 to 50 times
ANY_RATIO_BYTES = 256 * MIB  # below this, the ratio is not checked
RECORD_CHARS = 64 * MIB  # one line, or one <testcase>
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 200_000
XML_DEPTH = 200
TESTS_AT_ONE_PLACE = 100_000  # the n of pytest's `SKIPPED [n] file:line`


def unpacked_limit(packed_bytes: int) -> int:
    return min(FILE_BYTES, max(ANY_RATIO_BYTES, packed_bytes * PACKING_RATIO))
