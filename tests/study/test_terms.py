from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from explorer.exports.documents import equations
from explorer.exports.documents.script import model_script
from explorer.exports.spreadsheet.formula import spreadsheet_formula
from explorer.study.data.encoding import Encoding
from explorer.study.data.selection import Selection
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.expression import Operator
from explorer.study.data.terms.kinds import Date, Level, Numeric, Power, Term
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from tests.helpers import dataset_of, finished, table_of

TABLE = "x,k,day,y\n1,b,1970-01-03,2\n2,a,1970-01-02,5\n4,c,1970-01-09,4\n3,a,1970-01-05,9\n"


@dataclass(frozen=True)
class Product(Term):
    """A kind that the app does not know."""

    left: Term
    right: Term

    TIMES = Operator("{0}×{1}", r"{0} \times {1}", "{0}*{1}", "{0} * {1}", infix=True)

    def evaluate(self, columns):
        return self.left.evaluate(columns) * self.right.evaluate(columns)

    @property
    def expression(self):
        return self.TIMES(self.left.expression, self.right.expression)


def test_a_design_is_learned_from_the_training_rows_and_applied_to_others():
    table = table_of(TABLE)
    design = Encoding(
        table, Selection("y", ("x", "k", "day"), degree=2), np.array([0, 1, 3])
    ).design
    x, day = Numeric("x"), Date("day")
    assert design.terms == (x, Power(x, 2), Level("k", "b", "a"), day, Power(day, 2))
    assert [term.name for term in design.terms] == ["x", "x^2", "k=b", "day", "day^2"]
    rows = {"x": np.array([5.0, -1]), "k": np.array([1.0, 0]), "day": np.array([3.0, 0])}
    assert_array_equal(design.matrix(rows), [[5, 25, 1, 3, 9], [-1, 1, 0, 0, 0]])


def test_a_new_kind_is_one_class_that_every_export_prints():
    table = table_of(TABLE)
    model = trained_model(finished(dataset_of(table, "y", ["x", "k"], degree=2), epochs=5).end())
    x, _squared, b, c = model.terms
    design = Design((x, Power(Product(x, b), 2), b, c))
    model = replace(model, design=design, coefficients=(1.0, 2.0, 3.0, 4.0), ties=())
    assert "+ 2.0 * (x×[k=b])^2 +" in equations.plain_equation(model)
    assert r"(\text{x} \times [\text{k} = \text{b}])^{2}" in equations.latex_equation(model)
    assert '+ 2*(A2*(B2="b"))^2 +' in spreadsheet_formula(model, table).text

    X = np.array([[3, 9, 1, 0], [4, 0, 0, 1]])
    expected = model.theta[0] + (X - model.scaling.offset) / model.scaling.scale @ model.theta[1:]
    assert_allclose(predict_table(model, table_of("x,k\n3,b\n4,c\n")).values, expected)
    script = {"__name__": "model"}
    exec(model_script(model, dataset_of(table, "y", ["x", "k"])), script)
    assert_allclose(script["predict"]([[3, "b"], [4, "c"]]), expected)


@pytest.mark.parametrize("text", ["{0}", "{", "{0.__class__}"])
def test_a_users_text_is_never_taken_for_a_pattern(text):
    assert Power(Level(text, text, "a"), 2).name == f"[{text}={text}]^2"
