"""Bring a store to the current format, by numbered steps, before its first write.

A step adds what `schema.ADDED` lists and then raises the store's format. Each engine does that so
that a kill at any point leaves the old format, from which the step simply runs again.
"""

import logging
from typing import TYPE_CHECKING

from kg.support.formats import STORE

if TYPE_CHECKING:
    from kg.store.base import Store

log = logging.getLogger("bridgegraph")

PURPOSES = {2: "parses, metadata, entities and decisions"}


def migrate(store: "Store") -> None:
    found = store.format
    if found == 0:
        store.advance_format(STORE.current)
        return
    if found < STORE.current and (backup := store.back_up()):
        log.warning("Copied %s to %s, which earlier releases can open", store.location, backup)
    for number in range(found + 1, STORE.current + 1):
        log.warning(
            "Migrating %s to format %d, which has room for %s",
            store.location,
            number,
            PURPOSES[number],
        )
        store.advance_format(number)
