import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.study.data.dataset import prepare
from explorer.study.data.defaults import (
    Reason,
    candidates,
    choose,
    giveaways,
    guess_target,
    left_out,
    retarget,
)
from explorer.study.data.request import requested
from tests.tables.reading import read

ROWS = 27


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return read("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]))


def amounts(seed, rows=ROWS):
    return np.random.default_rng(seed).integers(20, 900, rows)


def with_gaps(values, rows):
    return ["" if row in rows else value for row, value in enumerate(values)]


def reasons(table, target="y"):
    return left_out(table, choose(table, target))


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


@pytest.mark.parametrize(
    ("header", "first", "plain", "assumed"),
    [
        ("dose,effect", "effect", True, "effect"),
        ("y,a,b", "y", True, "y"),
        ("x,y,z", "z", True, "z"),
        ("a,target,b,c", "target", True, "target"),
        ("a,Data,b,c", "Data", True, "Data"),  # the file is data.csv
        ("a,b,c,Preço (R$)", "Preço (R$)", True, "Preço (R$)"),
        ("a,b,c,d", "d", False, "d"),
        ("price,a,b", "price", False, "b"),
        ("a,SalePrice,b,c", "SalePrice", False, None),
        ("price,a,b,sales", "sales", False, "sales"),
        ("x,y,depth,zinc", "zinc", False, "zinc"),
        ("a,b,c,year", "c", False, None),
        ("a,b,c,id", "c", False, None),
    ],
)
def test_the_target_is_plain_assumed_or_asked_for(header, first, plain, assumed):
    guess = guess_target(table_of(**{n: amounts(at) for at, n in enumerate(header.split(","))}))
    assert (guess.likely[0], guess.plain, guess.assumed) == (first, plain, assumed)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("unc", [0.12] * ROWS),
        ("Year built", range(1990, 1990 + ROWS)),
        ("train", [0, 1, 1] * 9),
        ("all", amounts(1) + amounts(2)),
        ("region", [*"nse"] * 9),
    ],
)
def test_a_small_table_takes_its_last_fair_column(name, values):
    guess = guess_target(table_of(a=amounts(1), b=amounts(2), **{name: values}))
    assert (guess.likely, guess.plain) == (("b", "a"), True)


def test_a_named_target_that_cannot_be_fitted_is_not_replaced_unasked():
    limits = [f"<{n}" if n % 3 == 0 else n for n in range(ROWS)]
    assert guess_target(table_of(a=amounts(1), b=amounts(2), lead=limits)).assumed is None
    names = [*"abcdefghi"] * 3
    assert guess_target(table_of(label=names, a=amounts(1), b=amounts(2))).assumed == "b"


def test_a_yes_or_no_in_words_is_likely_only_at_an_end_or_by_its_name():
    said, numbers = ["yes", "no", "no"] * 9, {"a": amounts(1), "b": amounts(2)}
    assert guess_target(table_of(**numbers, smoker=said, year=[2007] * ROWS)).likely == ("b", "a")
    assert guess_target(table_of(id=range(ROWS), ill=said, **numbers)).likely[0] == "ill"
    assert guess_target(table_of(**numbers, target=said, c=amounts(3))).assumed == "target"
    last = guess_target(table_of(**numbers, c=amounts(3), ill=said))
    assert (last.likely[0], last.assumed) == ("ill", None)


def test_a_leading_yes_or_no_is_the_likeliest_of_unnamed_targets():
    table = table_of(lived=[0, 1, 1] * 9, a=amounts(1), b=amounts(2), c=amounts(3))
    assert guess_target(table).likely == ("lived", "c", "b", "a")


def test_each_column_that_is_left_out_has_its_reason():
    rows, y = 80, amounts(1, 80)
    table = table_of(
        id=range(rows),
        name=[f"p{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(rows)],
        day=np.datetime64("2024-01-01") + np.arange(rows),
        town=[*"abcdefghij"] * 8,
        street=[*"abcdefghijklmnop"] * 5,
        smoker=["TRUE", "FALSE"] * 40,
        same=[7] * rows,
        size=amounts(2, rows),
        sparse=with_gaps(amounts(3, rows), range(9)),
        twice=2 * y,
        y=y,
    )
    assert choose(table).features == ("town", "smoker", "size")
    assert reasons(table) == {
        "id": Reason.ID,
        "name": Reason.ID,
        "day": Reason.DATE,
        "street": Reason.LEVELS,
        "same": Reason.CONSTANT,
        "sparse": Reason.GAPS,
        "twice": Reason.GIVEAWAY,
    }
    assert candidates(table, "y") == ("day", "town", "smoker", "size", "sparse")
    notes = [note.english for note in prepare(table, choose(table)).notes]
    assert notes[:2] == [
        "Left out (giveaway): “twice”. “twice” is the target in another form.",
        "Left out (many gaps): “sparse”.",
    ]
    assert "measured against" in notes[-1]
    assert "Left out" not in said(table, choose(table, "y", ["size"]))


def test_a_date_is_a_feature_where_no_number_is():
    days = np.datetime64("2024-01-01") + np.arange(ROWS)
    assert choose(table_of(day=days, shop=[*"abc"] * 9, y=amounts(1))).features == ("day", "shop")


@given(st.lists(st.sets(st.integers(0, 59), max_size=12), min_size=1, max_size=5))
def test_nine_rows_in_ten_remain_and_the_fuller_columns_stay(gaps):
    columns = {f"g{at}": with_gaps(amounts(at + 2, 60), rows) for at, rows in enumerate(gaps)}
    table = table_of(full=amounts(0, 60), **columns, y=amounts(1, 60))
    kept = choose(table).features
    lost = {row for name, rows in zip(columns, gaps, strict=True) if name in kept for row in rows}
    assert len(lost) <= 6
    if dropped := [rows for name, rows in zip(columns, gaps, strict=True) if name not in kept]:
        fewest = min(map(len, dropped))
        assert all(table.column(name).missing <= fewest for name in kept)
        assert any(len(lost | rows) > 6 for rows in dropped if len(rows) == fewest)


def test_gaps_that_no_choice_avoids_and_a_small_tables_one_gap_cost_no_column():
    shared = {name: with_gaps(amounts(at), range(9, 18)) for at, name in enumerate("ab", 2)}
    assert not reasons(table_of(**shared, y=amounts(1)))
    assert not reasons(table_of(a=[1, "", 4, 2, 9, 5], b=amounts(2, 6), y=amounts(1, 6)))


def test_flags_bring_in_the_columns_that_they_mend_or_shape():
    table = table_of(a=amounts(2), b=with_gaps(amounts(3), range(9)), y=amounts(1))
    assert requested(table).features == ("a",)
    assert requested(table, fill=True).features == ("a", "b")
    assert requested(table, transform={"b": "log", "y": "log"}).features == ("a", "b")


def test_weights_and_groups_are_neither_the_target_nor_features():
    table = table_of(shop=[*"abc"] * 9, a=amounts(1), b=amounts(2), w=amounts(3))
    selection = requested(table, "b", weights="w", group="shop")
    assert selection.features == ("a",)
    assert requested(table_of(a=amounts(1), b=amounts(2), w=amounts(3)), weights="3").target == "b"


RECODINGS = {
    "other units": lambda y: (y / 5.37 + 3).round(2),
    "its log": lambda y: np.log(y).round(4),
    "reversed": lambda y: 1000 - y,
    "a flag": lambda y: (y > 400).astype(int),
    "bands in words": lambda y: np.array(["poor", "fair", "good"])[y // 300],
}


@pytest.mark.parametrize("recode", RECODINGS.values(), ids=RECODINGS)
def test_a_recoding_is_a_giveaway_either_way_round(recode):
    y = amounts(1, 120)
    table = table_of(a=amounts(2, 120), copy=with_gaps(recode(y), {3}), y=y)
    assert [*giveaways(table, "y")] == ["copy"]
    if not table.column("copy").levels:
        assert [*giveaways(table, "copy")] == ["y"]


def test_a_copy_in_other_words_is_a_giveaway():
    y = amounts(1) % 2
    table = table_of(a=amounts(2), alive=np.array(["no", "yes"])[y], y=y)
    assert reasons(table) == {"alive": Reason.GIVEAWAY}


@pytest.mark.parametrize("rows", [15, 60, 700])
@pytest.mark.parametrize("seed", range(12))
def test_a_strong_predictor_is_no_giveaway(seed, rows):
    random = np.random.default_rng(seed)
    a, b, noise = random.normal(size=(3, rows)).round(6)
    treated = np.arange(rows) % 2
    effects = 1000 * a + noise, 12 * treated + noise, a + b + noise / 50, 3 * a - 2 * b
    for y in effects:
        table = table_of(a=a, b=b, treated=treated, c=amounts(seed, rows), y=y.round(6))
        assert not giveaways(table, "y")


@given(st.integers(0, 999), st.integers(2, 5), st.sampled_from([0, 0.05, 0.13]))
def test_a_sum_in_most_rows_ties_its_columns(seed, count, wrong):
    random, rows = np.random.default_rng(seed), 300
    parts = random.lognormal(random.uniform(3, 7, count), 1, (rows, count)).round(2)
    total = parts.sum(axis=1) + random.lognormal(6, 2, rows) * (np.arange(rows) < wrong * rows)
    columns = {f"part{at}": part for at, part in enumerate(parts.T)}
    table = table_of(total=total.round(2), a=amounts(seed, rows), **columns)
    assert [*giveaways(table, "total")] == [*columns]
    assert [*giveaways(table, "part0")] == ["total"]
    assert "total" not in guess_target(table).likely


def test_every_sum_that_holds_the_target_is_found():
    profit, cost, rebate = (amounts(seed) for seed in range(3))
    sales = cost + profit
    table = table_of(gross=sales + rebate, rebate=rebate, sales=sales, cost=cost, profit=profit)
    assert choose(table).features == ("rebate", "cost")


@given(st.integers(0, 999))
def test_numbers_of_any_size_can_be_searched_for_sums(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([0, 0, 1e-300, 1, 1e300], (3, 13))
    columns = np.c_[sizes * random.random((3, 13)), [2, 3, 7]]
    assert choose(table_of(**dict(zip("aby", columns, strict=True)))).features == ("a", "b")


def test_a_mean_is_tied_to_its_parts():
    a, b, c = (amounts(seed) for seed in range(3))
    table = table_of(hours=amounts(4), a=a, b=b, c=c, mean=((a + b + c) / 3).round(1))
    assert [*giveaways(table, "mean")] == ["a", "b", "c"]
    assert [*giveaways(table, "a")] == ["mean"]


def test_giveaways_stay_where_nothing_else_is_left():
    table = table_of(a=amounts(1), b=amounts(2), y=amounts(1) + amounts(2))
    assert choose(table).features == ("a", "b")
    assert said(table, choose(table)) == "The target is made up of “a”, “b”."


def test_picked_features_follow_a_new_target_without_its_giveaways():
    table = table_of(a=amounts(1), b=amounts(2), double=2 * amounts(3), c=amounts(3), y=amounts(4))
    picked = replace(choose(table), features=("a", "double"))
    assert retarget(table, picked, "c").features == ("a",)


def test_what_is_known_of_a_table_does_not_keep_it_alive():
    table = table_of(a=amounts(1), b=amounts(2), c=amounts(3), d=amounts(1) + amounts(2))
    choose(table)
    gone = weakref.ref(table)
    del table
    gc.collect()
    assert gone() is None


def test_whole_numbers_are_doubted_only_by_their_name_or_where_it_matters():
    codes = np.array([1, 2, 3] * 9)
    for name, y, doubted in [
        ("SubClass", amounts(1), True),
        ("country", amounts(1) + 2000 * (codes == 2), True),
        ("parch", amounts(1) + 2000 * codes, False),
        ("parking spaces", amounts(1), False),
    ]:
        table = table_of(**{name: codes}, y=y)
        assert ("treat them as categories" in said(table, choose(table))) == doubted, name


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
    told = cli("train", path, "--optimizer", "plain").stderr
    assert warning in told
    assert "--optimizer auto" in told
