import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plylab.errors import InputError
from plylab.pipeline.tables import StudyFiles
from plylab.text import cell_text, csv_line, parse_count, parse_size, read_text, split_spec


@pytest.mark.parametrize(
    "text", ["1000000", "1e6", "1E+6", "1.0e6", "10^6", "10**6", "1_000_000", " 1,000,000 "]
)
def test_a_million_as_people_write_it(text):
    assert parse_count(text) == 10**6


@pytest.mark.parametrize("text", ["", "1.5", "1,5", "1e-3", "9^9^9", "1e999999", "nan", "ten"])
def test_what_is_no_whole_number_is_refused(text):
    with pytest.raises(InputError, match="whole number"):
        parse_count(text)


@pytest.mark.parametrize("text", ["1e400", "10^100", "9" * 100])
def test_a_huge_count_is_called_too_large(text):
    with pytest.raises(InputError, match="too large"):
        parse_count(text)


@given(st.integers(0, 10**50))
def test_counts_stay_exact(number):
    assert parse_count(f"{number:,}") == number


def test_sizes():
    assert parse_size("8x10") == parse_size(" 8 X 10") == (8, 10)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_read_alike_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "file").write_bytes("café\r\nend\r\n".encode(encoding))
    assert read_text(tmp_path / "file") == "café\nend\n"


def test_an_option_may_hold_commas_and_a_path_colons():
    assert split_spec("uci:1s, CMD=run a,b") == ("uci", "1s", {"cmd": "run a,b"})
    assert split_spec("a:b/Game.py,size=3") == ("a:b/Game.py", "", {"size": "3"})


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "'=1", "a\r=1", "'a", "-1", ""]
)
def test_csv_text_is_no_formula_and_reads_back(text, tmp_path):
    [cells] = csv.reader(io.StringIO(csv_line([text, -1.5]), newline=""))
    assert cells[0] == "-1" or not cells[0].startswith(tuple("=+-@\t\r"))
    assert [cell_text(cell) for cell in cells] == [text, "-1.5"]
    files, rows = StudyFiles(tmp_path, "study"), [{"name": text, "=number": -3}]
    files.write({"main": rows}, [])
    assert files.frames()["main"].to_dict("records") == rows


def test_a_table_of_the_first_release_keeps_its_apostrophes(tmp_path):
    files = StudyFiles(tmp_path, "study")
    files.folder.mkdir()
    files.index.write_text('{"format": 1, "tables": {"main": {"rows": 2, "columns": {"name": "text"}}}}')
    (tmp_path / "study.csv").write_text("name\n'=a\n=b\n")
    assert files.frames()["main"]["name"].tolist() == ["'=a", "=b"]
