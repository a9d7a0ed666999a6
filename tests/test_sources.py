from plylab.sources import source_digest


def test_a_modules_weights_count_as_its_source(tmp_path):
    module, weights = tmp_path / "net.py", tmp_path / "net.npz"
    module.write_text("")
    digests = []
    for content in (b"old", b"new", b"old"):
        weights.write_bytes(content)
        digests.append(source_digest(module))
    assert digests[0] == digests[2] != digests[1]
