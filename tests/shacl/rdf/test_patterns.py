"""XPath's regular expressions mean the same in `sh:pattern` and in a query, whichever matcher runs them."""

import json

import pytest

from holdgraph import InputError
from holdgraph.shacl.rdf import patterns

CASES = [
    (r"^\i\c*$", "", "bay-4", "4-bay"),
    (r"^[\i-[:]][\c-[:]]*$", "", "é.b", "a:b"),
    (r"^\I\C$", "", "4 ", "4a"),
    (r"^\p{IsBasicLatin}+$", "", "Depot", "Dépôt"),
    (r"^[\p{IsLatin-1Supplement}x]+$", "", "éx", "e"),
    (r"^\P{IsGreek}$", "", "a", "\u03e2"),  # in the Greek block, but of the Coptic script
    (r"^\w+$", "", "a+é", "a_b"),
    (r"^[^\W]$", "", "$", "-"),
    (r"^[\w-.]+$", "", "a-b.c", "a b"),
    (r"^\s$", "", "\t", "\u00a0"),
    (r"^\d$", "", "\u0663", "²"),
    (r"^a.b$", "", "a b", "a\rb"),
    (r"^a.b$", "s", "a\nb", "ab"),
    (r"^a$", "", "a", "a\n"),
    (r"^b$", "m", "a\nb\nc", "ab"),
    (r"^[a-z-[aeiou]]$", "", "b", "e"),
    (r"^[^a-z-[0-9]]$", "", "B", "4"),
    (r"^[a-z-[b-y-[m]]]$", "", "m", "n"),
    (r"^[a&&b~~]$", "", "&", "c"),
    (r"^[+--]$", "", ",", "."),
    (r"^[a^$|-]$", "", "-", "b"),
    (r"^a b [ ] #c$", "x", "ab #c", "ab "),
    (r"A.b[", "qi", "a.B[", "axb["),
    (r"^\p{Lu}b$", "i", "AB", "ab"),
    (r"^ss$", "i", "SS", "ß"),
    (r"^(.)\1$", "", "aa", "aa\n"),
    (r"^(a)?b\1$", "", "b", "ba"),
    (r"^(a)\12$", "", "aa2", "a\n"),
    (r"^\w{1,300}$", "", "abc", ""),
    (r"^a{2,}?$", "", "aaa", "a"),
    ("", "", "", None),
    # Beyond XPath, but common in published shapes.
    (r"^(?!x)\p{L}+$", "", "é", "xé"),
    (r"(?i)^ab\b", "", "AB c", "abc"),
    (r"(?s)^a.b$", "", "a\nb", "ab"),
    (r"^\<a\/\>{x}$", "", "<a/>{x}", "a/{x}"),
    (r"^[\u00e0-\u00ff\x41]+$", "", "éA", "e"),
    (r"^([ -\udbff]|\ud800[\udc00-\udfff])*$", "", "é", "\t"),
    (r"^[^\ud800-\udfffa]$", "", "é", "a"),
    (r"^[^[\]]+$", "", "a", "["),
    (r"^[[:alpha:]]$", "", "a", ":"),
    (r"^[a-z&&[^e]]$", "", "a", "e"),
    (r"^\Qa.b\E$", "", "a.b", "axb"),
    (r"^\p{IsLatin}$", "", "é", "я"),
]


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


@pytest.mark.parametrize(("pattern", "flags", "good", "bad"), CASES)
def test_pattern_means_what_xpath_says_wherever_it_stands(check, pattern, flags, good, bad):
    def query(condition):
        text = f"SELECT $this {{ $this ex:p ?v . ex:c ex:r ?r FILTER (!{condition}) }}"
        return f"sh:sparql [ sh:select {quoted(text)} ]"

    data = f"ex:good ex:p {quoted(good)} . ex:c ex:r {quoted(pattern)} ." + f"ex:bad ex:p {quoted(bad)} ." * (
        bad is not None
    )
    shapes = f"""ex:S sh:targetSubjectsOf ex:p ;
        sh:property [ sh:path ex:p ; sh:pattern {quoted(pattern)} ; sh:flags "{flags}" ] ;
        {query(f"REGEX(?v, {quoted(pattern)}, '{flags}')")} ; {query(f"REGEX(?v, ?r, '{flags}')")} ."""
    assert [result.focus for result in check(data, shapes).results] == ["<urn:ex:bad>"] * 3 * (bad is not None)


@pytest.mark.parametrize(
    "pattern", ["(a", "[a", "a\\", r"\p{IsNoSuchBlock}", r"(a)\2", "[z-a]", "*a", r"\y", "[a-[b]c]"]
)
def test_malformed_pattern_is_refused(check, pattern):
    with pytest.raises(InputError, match="is not a regular expression"):
        check("ex:a ex:p 1 .", f"ex:S sh:targetNode ex:a ; sh:pattern {quoted(pattern)} .")


@pytest.mark.parametrize("constant", [True, False])
@pytest.mark.parametrize(
    ("pattern", "replacement", "flags", "result"),
    [
        ("(b)", "$1x", "", "abx_c"),
        ("(b)", "$10$2", "", "ab0_c"),
        ("b", r"\$1\\", "", "a$1\\_c"),
        ("B", "$0", "qi", "a$0_c"),
        (r"\W", "[$0]", "", "ab[_]c"),
        ("(x)?(?=c)c", "<$1>", "", "ab_<>"),
    ],
)
def test_replace_follows_xpath(check, constant, pattern, replacement, flags, result):
    written = quoted(pattern) if constant else f"STR({quoted(pattern)})"
    query = f"SELECT $this (REPLACE('ab_c'@en, {written}, {quoted(replacement)}, '{flags}') AS ?value) {{}}"
    report = check("ex:a ex:p 1 .", f"ex:S sh:targetNode ex:a ; sh:sparql [ sh:select {quoted(query)} ] .")
    assert [each.value for each in report.results] == [quoted(result) + "@en"]


@pytest.mark.parametrize(
    "constraint",
    [
        r'sh:pattern "^(a|aa)+\\1$"',
        r"""sh:sparql [ sh:select "SELECT $this { FILTER REGEX($this, '^(a|aa)+\\\\1$') }" ]""",
    ],
)
def test_endless_backtracking_is_an_error_and_not_a_pass(check, monkeypatch, constraint):
    monkeypatch.setattr(patterns, "MAX_SECONDS", 0.01)
    with pytest.raises(InputError, match="simplify it"):
        check("ex:a ex:p 1 .", f'ex:S sh:targetNode "{"a" * 200}b" ; {constraint} .')
