"""The table's entries, as two threads that write one at the same time may leave them."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from search.kernels import transposition
from search.kernels.structs import ENTRY
from search.kernels.transposition import AT_LEAST, EXACT, NOTHING, recall, remember


@pytest.mark.parametrize("other_key", [4, 6], ids=["the same position", "another"])
def test_no_mixture_of_two_entries_is_believed(other_key):
    table = np.zeros(2, ENTRY).view(np.recarray)
    thread = SimpleNamespace(table=table, table_mask=0, index=0, stamp=1, oldest_stamp=1)
    assert transposition.SELECTIVE  # uncompiled, the switch is on, as it is for several threads
    remember(thread, 4, 128, 64, 0, 1, 17)
    first, proven = table[0].item(), recall(thread, 4)
    remember(thread, other_key, 3, -5, -9, 9, 2)
    second, shallow = table[0].item(), recall(thread, other_key)
    assert (proven[:4], shallow[:4]) == ((64, AT_LEAST, 128, 17), (-5, EXACT, 3, 2))

    for mixture in product(*zip(first, second, strict=True)):
        table[0] = mixture
        whole = {first: (4, proven), second: (other_key, shallow)}.get(mixture)
        for key in (4, other_key):
            assert recall(thread, key) == (whole[1] if whole and whole[0] == key else NOTHING)
