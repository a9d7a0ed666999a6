import grimp

from plylab.sources import PACKAGE, imported_files, source_digest


def file_of(module):
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def test_the_pattern_finds_every_import_that_a_parser_does():
    graph = grimp.build_graph("plylab", cache_dir=None)
    for module in graph.modules - {"plylab"}:
        parsed = graph.find_modules_directly_imported_by(module) - {"plylab"}
        assert set(map(file_of, parsed)) <= imported_files(file_of(module)), module


def test_a_modules_weights_count_as_its_source(tmp_path):
    module, weights = tmp_path / "net.py", tmp_path / "net.npz"
    module.write_text("")
    digests = []
    for content in (b"old", b"new", b"old"):
        weights.write_bytes(content)
        digests.append(source_digest(module))
    assert digests[0] == digests[2] != digests[1]
