import zipfile


def test_the_notice_says_where_it_goes_and_what_it_should_give(at_houses):
    at_houses.do("train")
    at_houses.do("copy_formula")
    assert "*A2 + " in at_houses.clipboard
    assert "row 2: it reads A2 = area, B2 = bedrooms. Row 2 should give 374.2." in at_houses.notice


def test_a_declined_formula_offers_the_calculator(script, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1 kg,2\n2 kg,5\n4 kg,6\n")
    script.open(tmp_path / "t.csv")
    script.do("train")
    script.do("copy_formula")
    assert (script.clipboard, "No formula was copied" in script.notice) == ("", True)
    script.answers.append(tmp_path / "c.xlsx")
    script.session.notice.action()
    script.settle()
    assert "xl/workbook.xml" in zipfile.ZipFile(tmp_path / "c.xlsx").namelist()
