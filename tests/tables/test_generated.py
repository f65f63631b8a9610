import pytest

from explorer.tables.reader import read as read_by_spec
from tests.tables.generator import written
from tests.tables.reading import contents, read

SEEDS = range(200)


@pytest.mark.parametrize("first", SEEDS[::50])
def test_any_mix_reads_back_or_offers_the_true_reading(first):
    for seed in range(first, first + 50):
        truth = written(seed)
        table = read(truth.content)
        found = contents(table)
        assert truth.names in (None, [*found]), seed
        for column, values in zip(table.columns, truth.columns, strict=True):
            if found[column.name] != values:
                offers = [note.offer for note in column.notes if note.offer and note.offer.reading]
                others = [read(truth.content, **vars(o.applied(table.options))) for o in offers]
                assert values in [contents(other)[column.name] for other in others], seed
        again = read_by_spec(table.source, table.spec)
        assert (contents(again), again.suspects) == (found, table.suspects), seed
