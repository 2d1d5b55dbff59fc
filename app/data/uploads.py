"""Uploaded tables, kept in memory alone under the hash of their content."""

import hashlib
import threading
from dataclasses import asdict, dataclass, replace

from cachetools import LRUCache

from ..core.clock import Clock
from .reading import ReadOptions, read_table
from .table import Table

CAPACITY = 512 * 2**20


@dataclass(frozen=True)
class Upload:
    data: bytes  # kept so that the file can be read again with other options
    options: ReadOptions
    table: Table

    @property
    def size(self) -> int:
        return len(self.data) + self.table.nbytes + 10_000  # so that tiny files are not free


class Uploads:
    """The least recently used are forgotten first. There is no way to list them."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._kept: LRUCache[str, Upload] = LRUCache(capacity, getsizeof=lambda each: each.size)
        self._lock = threading.Lock()

    def add(self, data: bytes, options: ReadOptions, clock: Clock) -> tuple[str, Table]:
        """The id stands for the file as read with these options."""
        digest = hashlib.sha256(data)
        chosen = {name: value for name, value in asdict(options).items() if value is not None}
        digest.update(ascii(chosen).encode())
        key = digest.hexdigest()[:32]
        upload = self._get(key) or Upload(data, options, read_table(data, options, clock))
        with self._lock:
            if upload.size <= self._kept.maxsize:
                self._kept[key] = upload
        return key, upload.table

    def table(self, key: str, options: ReadOptions, clock: Clock) -> Table | None:
        """The table under an id, read again if `options` changes how; None if it is forgotten."""
        if (upload := self._get(key)) is None:
            return None
        changes = {name: value for name, value in asdict(options).items() if value is not None}
        if not changes:
            return upload.table
        return self.add(upload.data, replace(upload.options, **changes), clock)[1]

    def _get(self, key: str) -> Upload | None:
        with self._lock:
            return self._kept.get(key)
