import hashlib

from holdgraph.shacl.loading.parsing import GraphReader


def test_a_file_of_several_blocks_has_its_hash_and_all_its_lines():
    content = "".join(f'<urn:ex:box{n}> <urn:ex:title> "{"Ledgers " * 20}{n}" .\n' for n in range(20_000)).encode()
    reader = GraphReader()
    reader.read_text(content, "boxes.nt")
    document, line = reader.graph.place(len(reader.graph) - 1)
    assert (document.sha256, line) == (hashlib.sha256(content).hexdigest(), 20_000)
