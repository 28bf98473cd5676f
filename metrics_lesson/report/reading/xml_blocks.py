"""Read a long XML list, such as a worksheet's rows, a block at a time."""

import re
import zipfile
from collections.abc import Iterable, Iterator

from metrics_lesson.report.limits import check_limit
from metrics_lesson.report.reading.text import BLOCK

PREFIX = rb"(?:\w+:)?"  # Some programs write <x:row> for <row>.


def read_blocks(archive: zipfile.ZipFile, member: str, tag: bytes) -> Iterator[bytes]:
    """A member of a workbook, cut only between two elements that have the tag."""
    with archive.open(member) as part:
        yield from cut_between(iter(lambda: part.read(BLOCK), b""), tag)


def cut_between(chunks: Iterable[bytes], tag: bytes) -> Iterator[bytes]:
    """The same bytes in large blocks, each but the last of which ends with such an element."""
    name = PREFIX + tag
    whole_elements = re.compile(rb".*</%b>(?=\s*<%b[\s/>])" % (name, name), re.DOTALL)
    held, enough = bytearray(), BLOCK
    for chunk in chunks:
        held += chunk
        if len(held) >= enough:
            if found := whole_elements.match(held):
                yield bytes(found[0])
                held = held[found.end() :]
            check_limit("bytes in a row", len(held))
            enough = len(held) + BLOCK
    yield bytes(held)
