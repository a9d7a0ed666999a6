"""`stored/` holds files as each released format wrote them. They are never edited, and must always open."""

import shutil
from pathlib import Path

import pytest

from plylab import PlylabError, read_tables
from plylab.files import write_atomically
from plylab.pipeline.results import read_result, write_result
from plylab.pipeline.tables import StudyFiles

STORED = Path(__file__).parent / "stored" / "format1"


@pytest.fixture
def place(tmp_path):
    return StudyFiles(shutil.copytree(STORED, tmp_path / "results"), "stones")


def test_format_1_opens_whole(place):
    [result] = place.results()
    assert (result.job, result.params["limit"], result.cpu_seconds) == ("sample", 100, 1.5)
    assert result.measurement.series == {"hot_percent": [[10, 30.0], [100, 31.0]]}
    tables = read_tables("stones", place.results_dir)
    assert tables["empty"].empty
    assert tables["stones"].to_dict("list") == {
        "position": ["0044", ""],
        "count": [61885021521585529237, None],
        "share": [0.5, 1.0],
        "hot": [True, False],
    }


def test_a_result_survives_a_round_trip(place, tmp_path):
    write_result(tmp_path / "copy.json", place.results()[0])
    assert read_result(tmp_path / "copy.json") == place.results()[0]


@pytest.mark.parametrize("name", ["stones.csv", "stones/index.json", "stones/jobs/sample.0123456789.json"])
@pytest.mark.parametrize("kept", [0, 30, -3])
def test_a_truncated_file_is_named_with_the_remedy(place, name, kept):
    file = place.results_dir / name
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(PlylabError, match=f"{name} is missing or damaged. Delete it"):
        _ = place.frames(), place.results()


def test_a_study_that_never_ran_is_not_called_damaged(place):
    with pytest.raises(PlylabError, match=r"no results of a study 'stone'\. It has stones"):
        read_tables("stone", place.results_dir)


def test_a_later_format_is_not_called_damaged(place):
    [file] = place.job_files()
    file.write_text(file.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(PlylabError, match="later release"):
        place.results()


def test_a_full_disk_keeps_the_old_file_and_leaves_no_draft(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(PlylabError, match="No space left on device"):
        write_atomically(tmp_path / "file", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
