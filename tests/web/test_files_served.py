import mimetypes
from codecs import BOM_UTF8


def test_scripts_and_styles_have_their_types_whatever_the_registry_says(site):
    for suffix in ".js", ".css", ".svg":
        mimetypes.add_type("text/plain", suffix)
    visitor = site.visitor()
    wanted = {"workbench.js": "text/javascript", "yasgui/yasgui.min.css": "text/css", "icon.svg": "image/svg+xml"}
    assert {name: visitor.get(f"/static/{name}").headers["content-type"].split(";")[0] for name in wanted} == wanted


def test_a_downloaded_table_has_one_byte_order_mark_and_the_endpoints_has_none(site):
    visitor = site.fill().visitor()
    for address in "/records.csv", "/runs/1/report.csv", "/query/records/answer.csv":
        content = visitor.get(address).content
        assert (content[:3], content.count(BOM_UTF8)) == (BOM_UTF8, 1), address
    answer = visitor.get("/sparql", params={"query": "SELECT (1 AS ?n) {}"}, headers={"Accept": "text/csv"})
    assert answer.content == b"n\r\n1\r\n"
