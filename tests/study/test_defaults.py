import numpy as np
import pytest

from explorer.study.data.dataset import prepare
from explorer.study.data.defaults import choose
from tests.tables.reading import read

ROWS = 27


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return read("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]))


def amounts(seed):
    return np.random.default_rng(seed).integers(20, 900, ROWS)


def said(table, selection):
    return " ".join(note.english for note in prepare(table, selection).notes)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Cód.", range(3500105, 3500105 + 99 * ROWS, 99)),
        ("RECORD", range(5, 5 + ROWS)),
        ("participant", [*range(1, 10)] * 3),
        ("zip code", [98178, 98125, 98028] * 9),
        ("Plot No.", range(ROWS, 0, -1)),
        ("tree", range(1, ROWS + 1)),
    ],
)
def test_counters_and_codes_are_not_features(name, values):
    assert choose(table_of(**{name: values}, a=amounts(1), b=amounts(2))).features == ("a",)


@pytest.mark.parametrize("name", ["x", "month", "years of school", "number"])
def test_a_measure_that_counts_up_is_a_feature(name):
    values = [1, 2, 3] * 9 if name == "number" else range(1, ROWS + 1)
    assert name in choose(table_of(**{name: values}, a=amounts(1), b=amounts(2))).features


def test_a_sum_is_neither_the_target_nor_a_feature():
    a, b, c = amounts(1), amounts(2), amounts(3)
    table = table_of(a=a, b=b, c=c, all=a + c)
    selection = choose(table)
    assert (selection.target, selection.features) == ("c", ("a", "b"))
    assert "“all” is the sum of “a”, “c”" in said(table, selection)
    assert "only finds that sum" in said(table, choose(table, "all"))
    assert choose(table_of(a=a, b=b, y=a + b)).target == "y"
    assert choose(table_of(a=a, b=b, near=a + b + amounts(4) // 20)).target == "near"


def test_only_a_named_sum_comes_before_its_parts():
    a, b = amounts(1), amounts(2)
    assert choose(table_of(total=a + b, a=a, b=b)).features == ("a",)
    assert choose(table_of(revenue=a + b, cost=a, profit=b)).features == ("revenue", "cost")


@pytest.mark.parametrize(("name", "step"), [("country", 1), ("cidade", 1), ("SubClass", 10)])
def test_codes_are_known_by_whole_words(name, step):
    table = table_of(**{name: [step, 2 * step, 3 * step] * 9}, y=amounts(1))
    assert "treat them as categories" in said(table, choose(table))


def test_small_codes_are_offered_as_categories():
    table = table_of(origin=[1, 2, 3] * 9, bedrooms=[1, 1, 2, 3, 4, 2, 2, 3, 1] * 3, y=amounts(1))
    selection = choose(table)
    (note,) = prepare(table, selection).notes
    dataset = prepare(table, note.offer.applied(selection))
    assert dataset.design.levels == {"origin": ("1", "2", "3")}
    assert note not in dataset.notes


def test_a_total_is_in_the_table_and_out_of_the_fit():
    table = read("shop,x,y\na,1,2\nb,3,4\nSubtotal,4,6\nc,5,9\nd,,1\nTotal,9,16\n")
    dataset = prepare(table, choose(table))
    assert dataset.left_out.tolist() == [False, False, True, False, True, True]
    assert dataset.train.count == 3


@pytest.mark.parametrize(
    "flags", [["--target", "lead"], ["--target", "1", "--features", "lead"], []]
)
def test_train_counts_values_that_are_limits_and_names_the_remedy(cli, tmp_path, flags):
    rows = (f"{n},{'<0.5' if n % 3 == 0 else n / 10}\n" for n in range(1, 181))
    (path := tmp_path / "wells.csv").write_text("depth,lead\n" + "".join(rows))
    result = cli("train", path, *flags)
    assert result.returncode == 2
    assert "60 values that give only a limit" in result.stderr
    assert "--read lead=limits" in result.stderr
    assert cli("train", path, *flags, "--read", "lead=limits").returncode == 0


@pytest.mark.parametrize(
    ("noise", "warning"), [(0.3, "will not converge"), (6.5, "1,000,000 epochs")]
)
def test_advice_comes_before_a_run_of_a_million_epochs(cli, tmp_path, monkeypatch, noise, warning):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("explorer.cli.train._descend", interrupt)
    twin = amounts(1) + noise * np.random.default_rng(5).normal(size=ROWS)
    rows = np.column_stack([amounts(1), twin, amounts(2)])
    np.savetxt(path := tmp_path / "twins.csv", rows, "%.4f", ",", header="a,b,y", comments="")
    told = cli("train", path).stderr
    assert warning in told
    assert "--scaling zscore --momentum auto" in told
