"""Columns of numbers that name their rows, and measure nothing."""

import re

import numpy as np

from explorer.arrays import Floats
from explorer.tables.table import Column

FEWEST_COUNTED = 10

# These are ids only if no value recurs: "number" or "record" may be a measure.
_COUNTER_NAME = re.compile(
    r"(?i:|#|n[º°o]\.?|nr\.?|num|number|número|index|idx|índice|indice|rows?|row ?names?|linha"
    r"|obs\.?|observation|observação|key|instant|unnamed: ?\d+|\.\.\.\d+|s/n|seq\w*|serial|ordem"
    r"|rec(?:ord)?|registro|case|caso|entry|item|sample|amostra|person|pessoa|student|aluno|unit"
    r"|run|order|plot|line|frame|ref\.?|ticket|invoice|account|employee|empno|animal|store"
    r"|[^\W_]+[. _]+(?:no\.?|nr\.?|num|number|#)|(?:row|sr|sl|s|rec|record|case|order)"
    r"(?:no|num|number))|.*[a-z](?:No|Number)"
)
_CODE_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|c[oó]digo|c[oó]d|zip|zipcode|cep|cpf|cnpj|fips|ibge|geoc[oó]d\w*|sku)"
    r"(?:[\W_].*)?|[prsu]?id\d?|(?:row|user|case|subj|cust|emp)id|code|post(?:al)?[ _]?code"
    r"|participante?|subj(?:ect)?|sujeito|patient|paciente|respondente?|matr[ií]cula"
    r"|ident|identifi(?:er|cador)|isbn|(?:tele)?(?:ph|f)one|station|stn|(?:nu_)?inscri[cç][aã]o)"
    r"|.*[a-z](?:Id|ID)"
)
_OTHER_CODE = re.compile(r"(?i:.*[\W_]code|(?:cd|co)_.*|cod[a-z]+)|.*[a-z]Code")
# 1, 2, 3… under one of these names is what the user means to fit on.
_STEP_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:[a-z]\d?|column \d+|time|tempo|(?:second|minute|hour|day|week|month|year"
    r"|quarter|period|step|trial|epoch|age|dose|level|rank|size|count|hora|dia|semana|ano)s?"
    r"|m[eê]s|meses|per[ií]odo|idade|n[ií]vel|trend|experience|position)(?:[\W_].*)?"
)


def is_id(column: Column, title: str, *, leads: bool) -> bool:
    """`leads` is for the first of at least three columns of numbers."""
    coded = bool(_CODE_NAME.fullmatch(title))
    named = coded or _COUNTER_NAME.fullmatch(title) or _OTHER_CODE.fullmatch(title)
    if not named and not (leads and column.low in (0, 1) and not _STEP_NAME.fullmatch(title)):
        return False
    values = column.values[~np.isnan(column.values)] if column.missing else column.values
    if (values != np.rint(values)).any():
        return False
    if not named:
        return len(values) >= FEWEST_COUNTED and bool((np.diff(values) == 1).all())
    # A code may recur, as a participant does, but a 0-or-1 column such as has_id is none.
    many = column.high > (1 if coded else 99)
    return (many and not _COUNTER_NAME.fullmatch(title)) or _are_distinct(values)


def _are_distinct(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or np.diff(np.sort(values)).all())
