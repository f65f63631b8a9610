"""Random formulas over a small table of every kind of column."""

NUMBERS = ["size", "[net change]", "floor", "2", "0.5", "3", "10", "0"]


def number(dice, depth):
    if depth == 0 or dice.random() < 0.1:
        return dice.choice(NUMBERS[: 3 if dice.random() < 0.5 else None])
    a, b = number(dice, depth - 1), number(dice, depth - 1)
    return dice.choice(
        [
            *(f"({a} {sign} {b})" for sign in "+-*/"),
            f"({a} ^ {dice.choice(['2', '-1', '0.5', '0', 'floor', '(1/3)'])})",
            f"(-{a})",
            f"{dice.choice(['log', 'log1p', 'sqrt', 'abs', 'round'])}({a})",
            f"exp(min({a}, 3))",
            f"round({a}, {dice.choice([-1, 1, 2])})",
            f"{dice.choice(['min', 'max'])}({a}, {b}, size)",
            f"if({condition(dice, depth - 1)}, {a}, {b})",
            condition(dice, depth - 1),
            f"{dice.choice(['year', 'month'])}(when + {dice.choice(['0', '300', 'size'])})",
            '(when - "2024-01-15")',
        ]
    )


def condition(dice, depth):
    a, b = number(dice, depth), number(dice, depth)
    return dice.choice(
        [
            *(f"({a} {sign} {b})" for sign in dice.sample(["=", "!=", "<", "<=", ">", ">="], 3)),
            f"({a} > 1 {dice.choice(['and', 'or'])} not {b} > 2)",
            f'({text(dice, depth)} {dice.choice(["=", "!="])} "{dice.choice(["são", "AB"])}")',
        ]
    )


def text(dice, depth):
    if depth == 0:
        return dice.choice(["kind", "word(kind, 1)", "word(kind, 2)"])
    return f'if({condition(dice, depth - 1)}, {text(dice, depth - 1)}, "a ""b"" =1")'
