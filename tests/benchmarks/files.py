from tests.benchmarks.measure import Figure, process, ratio, table_file


def figures(rows, folder):
    for semicolons, options in ((False, ""), (True, ", sep=';', decimal=','")):
        path = table_file(folder, rows, semicolons)
        bare = f"import pandas, sys; pandas.read_csv(sys.argv[1]{options})"
        turns = [
            (process("-m", "explorer", "train", path), process("-c", bare, path)) for _ in range(3)
        ]
        (ours, peak), (theirs, _) = (min(side) for side in zip(*turns, strict=True))
        kind = "semicolons and decimal commas" if semicolons else f"{rows:,} × 11"
        targets = {} if semicolons else {"at_most": 3}
        yield ratio(
            f"`train` against a bare `read_csv`, whole process, {kind}", ours, theirs, **targets
        )
        yield Figure("Its peak memory", peak, " GB", **targets)
