"""A student's own numbers, as they are typed and pasted. scikit-learn checks the results."""

import random

import pytest
from markupsafe import Markup
from sklearn.metrics import adjusted_rand_score, rand_score, recall_score

from course_lib.metrics.rounding import decimals
from course_lib.tools.site.in_browser.work_it_out import EXAMPLES, work_out


def worked(kind, **fields):
    return work_out(kind, EXAMPLES[kind] | fields)


def words(kind, **fields):
    return Markup(worked(kind, **fields)["html"].replace("<", " <")).striptags()


def test_the_examples_give_the_lectures_results():
    assert all(f"= {score}" in words("2x2") for score in ("0.500", "0.667", "0.571"))
    assert "0.600" in words("clusterings")
    for kind in ("points", "distances"):
        assert "1 2 of 4 0.500" in words(kind) and "3 3 of 4 0.750" in words(kind)


@pytest.mark.parametrize("seed", range(5))
def test_random_tables_and_clusterings_agree_with_scikit_learn(seed):
    chance = random.Random(seed)
    actual = [*"ABC", *chance.choices("ABC", k=30)]
    predicted = chance.choices("ABC", k=33)
    pairs = list(zip(actual, predicted, strict=True))
    table = "\n".join("\t".join(str(pairs.count((a, p))) for p in "ABC") for a in "ABC")
    macro = decimals(recall_score(actual, predicted, average="macro"))
    assert f"= {macro}" in words("kxk", table=table).partition("Macro recall")[2][:80]
    shown = words("clusterings", table="\n".join(map("\t".join, pairs))).replace("−", "-")
    for score in (rand_score, adjusted_rand_score):
        assert decimals(score(actual, predicted)) in shown


SAME_AS_THE_EXAMPLE = [
    ("kxk", "\tA\tB\tC\r\nA\t50\t3\t2\r\nB\t6\t20\t4\r\nC\t5\t1\t9\r\n"),
    ("kxk", "\ufeffMy model;;;\n;;;\nactual;A;B;C\nA;50;3;2\n\nB;6;20;4\nC;5,0;1;9"),
    ("kxk", ",c,a,b,Total\nA,2,50,3,55\nB,4,6,20,30\nC,9,5,1,15\nTotal,15,61,24,100"),
    ("kxk", "A B C\n50 3 2\n6 20 4\n5 1 9"),
    ("kxk", "A, 50, 3, 2,\nB, 6, 20, 4,\nC, 5, 1, 9,"),
    (
        "kxk",
        "||Predicted A|Predicted B|C|\n|-|-|-|-|\n|Actual A|50|3|2|\n|B|6|20|4|\n|C|5|1|9|",
    ),
    ("points", "P1;1,79;75;M\nP2;1,64;54;F\nP3;1,70;63;M\nP4;1,88;78;M"),
    ("points", "P1 1,79 75 M\nP2 1,64 54 F\nP3 1,70 63 M\nP4 1,88 78 M"),
    ("points", 'People\n"",h,w,sex\n"P1",1.79,75,M\nP2,1.64,54,F\nP3,1.7,63,M\nP4,1.88,78,M'),
    ("distances", "P1 P2 P3 P4\nP1 - .875 .5 .375\nP2 - - .375 1\nP3 - - - .75\nP4 - - - -"),
    ("distances", "P1\t0\t\t\t\nP2\t0,875\t0\t\t\nP3\t0,5\t0,375\t0\t\nP4\t0,375\t1\t0,75\t0"),
    ("clusterings", "0,0,0,1,1\n2,2,3,3,3"),
    ("clusterings", "cell\ttype\tlouvain\nC1\t0\t2\nC2\t0\t2\nC3\t0\t3\nC4\t1\t3\nC5\t1\t3"),
]


@pytest.mark.parametrize(("kind", "table"), SAME_AS_THE_EXAMPLE)
def test_a_table_reads_the_same_however_it_was_saved(kind, table):
    assert "html" in worked(kind) and worked(kind, table=table) == worked(kind)


def test_bare_numbered_and_transposed_tables():
    bare = worked("kxk", table="1200 2\n1 9")
    assert worked("kxk", table="[[1200, 2], [1, 9]]") == worked("kxk", table="1,200 2\n1 9") == bare
    assert worked("kxk", table="1200 1\n2 9", rows="predicted") == bare
    assert "17 20 = 0.850" in words("kxk", table="\t0\t1\n0\t8\t2\n1\t1\t9").replace(" /", "")


@pytest.mark.parametrize(
    ("kind", "fields", "why"),
    [
        ("2x2", {"fn": "-1"}, "FN holds “-1”"),
        ("2x2", {"tn": "1.000"}, "a whole number"),
        ("2x2", {"tp": ""}, "TP is empty"),
        ("2x2", {"tp": "9" * 5000}, "too large"),
        ("2x2", dict.fromkeys(["tp", "fn", "fp", "tn"], "0"), "at least one sample"),
        ("kxk", {"table": " \n"}, "Type or paste"),
        ("kxk", {"table": "8 2\n1"}, "row 2 has 1"),
        ("kxk", {"table": "8 2 1\n1 9 0"}, "2 × 3"),
        ("kxk", {"table": "8 2\n1 O"}, "Row 2, column 2 holds “O”"),
        ("kxk", {"table": "8 2 10\n1 9 10\n9 11 20"}, "totals"),
        ("kxk", {"table": "A B\nA 8 2\nC 1 9"}, "same names"),
        ("kxk", {"table": ("1 " * 13 + "\n") * 13}, "at most 12"),
        ("kxk", {"table": "1" * 30_000}, "20,000 characters"),
        ("points", {"table": "1,200 3 M\n2 4 F"}, "two ways"),
        ("points", {"table": "1 nan M\n2 4 F"}, "holds “nan”"),
        ("points", {"table": "1 5\n2 6\n3 7"}, "class comes last"),
        ("points", {"table": "1 M\n2 m\n3 F"}, "capitals"),
        ("points", {"ks": "9"}, "K"),
        ("points", {"distance": "far"}, "far"),
        ("distances", {"classes": "M F"}, "needs 4 classes"),
        ("distances", {"classes": ""}, "needs 4 classes"),
        ("distances", {"table": "0 1\n2 0", "classes": "M F", "ks": "1"}, "2"),
        ("clusterings", {"table": "0 0 1 1\n1 NaN 2 2"}, "Sample 2 has no cluster"),
        ("clusterings", {"table": "0 0 1 1\n1 1 2"}, "row 2 has 3"),
        ("clusterings", {"table": "Leiden kmeans\nB x\nB y\nT y"}, "headings, or a sample"),
    ],
)
def test_bad_input_gets_a_sentence(kind, fields, why):
    assert why in worked(kind, **fields)["refused"]


def test_names_stay_text():
    tables = {
        "kxk": "<i> 8 2\nb 1 9",
        "points": "<i> 1 <i>\nb 2 c",
        "clusterings": "<i> <i> b\n1 1 2",
    }
    for kind, table in tables.items():
        html = worked(kind, table=table, ks="1")["html"]
        assert "<i>" not in html and (kind == "clusterings" or "&lt;i&gt;" in html)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_any_slip_of_the_fingers_gives_the_working_or_a_sentence(kind):
    chance, replies = random.Random(0), set()
    for _ in range(300):
        name = chance.choice(list(EXAMPLES[kind]))
        text = EXAMPLES[kind][name]
        for _ in range(chance.randint(1, 4)):
            at = chance.randint(0, len(text))
            typed = chance.choice(["", "", *' \n\t,;."-0%e[|', "1e999", "Total"])
            text = text[:at] + typed + text[at + chance.choice([0, 1, 1, 5, 99]) :]
        replies |= worked(kind, **{name: text}).keys()
    assert replies == {"html", "refused"}
