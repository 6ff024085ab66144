import gzip

import numpy as np
import pandas as pd
import pytest

import course_lib as cl

SAMPLES = [f"S{number}" for number in range(1, 9)]
GENES = ["TP53", "BRCA1", "EGFR", "MYC", "KRAS"]
X = pd.DataFrame(np.random.RandomState(0).normal(8, 2, (8, 5)).round(2), SAMPLES, GENES)
Y = pd.Series(["tumour", "normal"] * 4, pd.Index(SAMPLES, name="sample"), name="diagnosis")
MATRIX, LABELS = X.T.to_csv(), Y[::-1].to_csv()


@pytest.fixture
def read(tmp_path):
    def reading(matrix=MATRIX, labels=LABELS, **options):
        paths = tmp_path / "matrix", tmp_path / "labels"
        for path, content in zip(paths, (matrix, labels), strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return cl.read_expression(*paths, **options)

    return reading


def assert_whole(study, *noted):
    assert study.X.to_numpy().tolist() == X.to_numpy().tolist()
    assert study.y.tolist() == Y.tolist()
    assert study.X.index.equals(study.y.index)
    assert [each for each in noted if each not in " ".join(study.notes)] == []


def write_table(table, separator=" "):
    """As R does: quoted names, and no heading above the rows' names."""
    return table.to_csv(sep=separator, quoting=2, index_label=False)


def geo(body):
    def line(field, cells):
        return "\t".join([f"!Sample_{field}", *(f'"{cell}"' for cell in cells)]) + "\n"

    return gzip.compress(
        (
            '!Series_title\t"Made up, with a 5" slide"\n\n'
            + line("title", [f"biopsy {name}" for name in SAMPLES])
            + line("geo_accession", SAMPLES)
            + line("characteristics_ch1", "disease state: " + Y)
            + line("characteristics_ch1", [f"patient: {n // 2}" for n in range(8)])
            + line("protocol", ["washed, dried; scanned"] * 8) * 120
            + f"!series_matrix_table_begin\n{body}!series_matrix_table_end\n"
        ).encode()
    )


def feature_counts():
    about = {"Chr": "chr1;chr1", "Start": "11;90", "End": "50;200", "Strand": "+;+"}
    table = pd.DataFrame(about, GENES).assign(Length=range(900, 905))
    counts = X.T.rename(columns="bam/{}.sorted.bam".format)
    command = '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"\n'
    return command + table.join(counts).to_csv(sep="\t", index_label="Geneid")


def flagged():
    columns = [pd.Series("a gene, of course", GENES, name="Description")]
    columns.append(pd.Series(GENES, GENES, name="Accession"))
    for sample in SAMPLES:
        columns += [X.loc[sample], pd.Series("P", GENES, name="call")]
    return pd.concat(columns, axis="columns").to_csv(index=False)


MATRICES = {
    "genes in rows": (MATRIX, "columns"),
    "genes in columns": (X.to_csv(), "rows"),
    "decimal commas": (X.T.to_csv(sep=";", decimal=","), "decimal marks"),
    "write.table": (write_table(X.T), "columns"),
    "write.table with tabs": (write_table(X, "\t"), "rows"),
    "write.csv's row numbers": (X.reset_index(names="id").to_csv(), "'column 1'"),
    "numbered genes": (X.T.reset_index(names="symbol").to_csv(), "'column 1'"),
    "GEO": (geo(X.T.to_csv(sep="\t", quoting=2, index_label="ID_REF")), "columns"),
    "GCT": ("#1.2\n5\t8\n" + X.T.assign(Description="na").to_csv(sep="\t"), "'Description'"),
    "featureCounts": (feature_counts(), "bam/S1.sorted.bam as S1"),
    "flags": (flagged(), "'call'"),
    "a second header": (pd.concat([Y.to_frame().T, X.T]).to_csv(), "'diagnosis'"),
    "HTSeq's leftovers": (MATRIX + "__no_feature" + ",7" * 8, "'__no_feature'"),
    "text beside the genes": (X.assign(site="lung").to_csv(), "'site'"),
    "the label beside the genes": (X.assign(diagnosis=[1, 0] * 4).to_csv(), "'diagnosis'"),
    "an empty gene": (X.assign(LOST=np.nan).to_csv(), "'LOST'"),
    "gene names last": (X.T.assign(gene=GENES).to_csv(index=False), "columns"),
    "a title": ("Table S2\n\n" + MATRIX, "columns"),
}


@pytest.mark.parametrize(("matrix", "noted"), MATRICES.values(), ids=MATRICES)
def test_a_matrix_as_people_save_it(read, matrix, noted):
    study = read(matrix)
    assert_whole(study, noted)
    assert (list(study.X.index), list(study.X.columns), study.groups) == (SAMPLES, GENES, None)


LABEL_FILES = {
    "no header": Y.to_csv(header=False),
    "no heading for the names": Y.rename_axis(None).to_csv(),
    "row numbers": Y.reset_index().to_csv(),
    "names last": Y.reset_index().iloc[:, ::-1].to_csv(index=False),
    "write.table": write_table(Y.to_frame()),
    "a row twice": LABELS + "S1,tumour\n",
    "two spellings": LABELS.replace("S1,tumour", "S1,Tumour "),
}


@pytest.mark.parametrize("matrix", [MATRIX, X.to_csv(index_label="sample")], ids=["wide", "long"])
@pytest.mark.parametrize("labels", LABEL_FILES.values(), ids=LABEL_FILES)
def test_labels_as_people_save_them(read, matrix, labels):
    assert_whole(read(matrix, labels))


@pytest.mark.parametrize("name", ["no heading for the names", "write.table"])
def test_a_label_under_a_short_header_can_be_named(read, name):
    assert read(labels=LABEL_FILES[name], label="Diagnosis").y.name == "diagnosis"


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize(
    ("in_matrix", "in_labels"),
    [("{}", "{}"), ("{}", "{}.0"), ("00{}", "{}"), ("X{}", "{}"), ("X{}.a.b", "{}-A b")],
)
def test_names_match_across_programs(read, in_matrix, in_labels, turn):
    matrix = X.set_axis([in_matrix.format(n) for n in range(1, 9)])
    labels = Y.set_axis(pd.Index([in_labels.format(n) for n in range(1, 9)], name="id"))
    assert_whole(read((matrix.T if turn else matrix).to_csv(), labels[::-1].to_csv()))


def test_numbers_match_only_on_evidence(read):
    def numbered(rows, columns):
        values = np.random.RandomState(0).poisson(3, (rows, columns))
        return pd.DataFrame(values, range(1, rows + 1), range(1, columns + 1))

    labels = Y.set_axis(pd.RangeIndex(1, 9, name="id")).to_csv()
    assert read(numbered(40, 8).to_csv(), labels).X.shape == (8, 40)
    assert read(numbered(8, 40).to_csv(), labels).X.shape == (8, 40)
    with pytest.raises(cl.Refusal, match="rows or its columns"):
        read(numbered(8, 8).to_csv(), labels)
    with pytest.raises(cl.Refusal, match="No names match"):
        read(numbered(40, 8).add_prefix("GSM").to_csv(), labels)
    with pytest.raises(cl.Refusal, match="No names match"):
        read(X.add_prefix("other", axis=0).reset_index().to_csv(), Y.reset_index().to_csv())
    with pytest.raises(cl.Refusal, match="No names match"):
        read(X.add_prefix("other", axis=0).reset_index().to_csv(), labels)


def test_a_series_matrix_is_its_own_labels_file(read):
    series = MATRICES["GEO"][0]
    study = read(series, series, label="disease state", group="patient")
    assert_whole(study)
    assert study.groups.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_one_table_may_hold_the_genes_and_the_labels(read):
    both = X.join(Y).assign(patient=[1, 1, 2, 2, 3, 3, 4, 4]).to_csv(index_label="sample")
    assert_whole(read(both, both, label="diagnosis", group="patient"))


def test_two_sheets_of_a_workbook(tmp_path):
    path = tmp_path / "study.xlsx"
    with pd.ExcelWriter(path) as book:
        X.T.to_excel(book, sheet_name="genes")
        Y.to_excel(book, sheet_name="samples")
    assert_whole(cl.read_expression(path, path, sheet="genes", labels_sheet="samples"))
    with pytest.raises(cl.Refusal, match="labels_sheet="):
        cl.read_expression(path, path, sheet="genes")


@pytest.mark.parametrize("gap", ["", "NA", "null", "NaN", "#N/A", "?"])
def test_a_gap_costs_no_sample(read, gap):
    holed = X.mask(np.eye(8, 5, dtype=bool))
    study = read(holed.T.to_csv(na_rep=gap))
    assert study.X.equals(holed)
    assert "5 of the 40 values are missing" in repr(study)


def test_each_sample_left_out_is_named(read):
    matrix = X.drop("S1")
    matrix.loc["S2"] = np.nan
    labels = Y.drop("S3").mask(lambda y: y.index == "S4")
    study = read(matrix.T.to_csv(), labels.to_csv(na_rep="NA"))
    assert study.y.to_dict() == Y[4:].to_dict()
    assert sorted(note[-5:-1] for note in study.notes[1:]) == ["'S1'", "'S2'", "'S3'", "'S4'"]


@pytest.mark.parametrize("turn", [False, True])
def test_gene_names_are_made_distinct(read, turn):
    matrix = X.set_axis(["A", "A", "", "A (2)", "B"], axis="columns")
    study = read((matrix.T if turn else matrix).to_csv(index_label="id"))
    assert_whole(study, "made distinct")
    assert list(study.X) == ["A", "A (3)", "unnamed (1)", "A (2)", "B"]


def test_a_header_with_several_blank_names_is_still_the_header(read):
    assert_whole(read(X.set_axis(["A", "", "B", "C", "D"], axis="columns").to_csv()), "distinct")


def test_the_patient_column(read):
    labels = Y.to_frame().assign(**{"Patient ID": list("aabbccdd")})[::-1].to_csv()
    assert read(labels=labels, group="patient_id").groups.tolist() == list("aabbccdd")
    assert "group='Patient ID'" in repr(read(labels=labels, label="diagnosis"))
    with pytest.raises(cl.Refusal, match=r"label=.*'diagnosis', 'Patient ID'"):
        read(labels=labels)


def test_a_copy_of_the_labels_among_the_genes_is_pointed_out(read):
    assert "copy the labels" in read(X.assign(target=[1, 0] * 4).to_csv()).notes[-1]


def test_three_decimals_are_not_thousands(read):
    assert_whole(read(X.to_csv(sep=";", decimal=",", float_format="%.3f")), "decimal marks")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"matrix": MATRIX.replace("11.53", "high")}, "'TP53' in the sample 'S1' is 'high'"),
        ({"matrix": MATRIX.replace("11.53", "-Inf")}, "no finite number"),
        ({"matrix": MATRIX.replace("S2", "S1")}, "'S1' more than once"),
        ({"matrix": (X * 100).map("{:,.0f}".format).to_csv()}, "a decimal or a thousand"),
        ({"matrix": X.map(lambda _: "up").to_csv()}, "no numbers"),
        ({"matrix": "gene,S1,S2\n"}, "two or more rows"),
        ({"labels": LABELS + "S1,normal\n"}, "disagree about 'S1'"),
        ({"labels": LABELS.replace("normal", "tumour")}, "two or more classes"),
        ({"label": "stage"}, "no column 'stage'"),
        ({"label": "diagnosis", "group": "diagnosis"}, "both the label and the group"),
    ],
)
def test_what_cannot_be_read_is_named(read, files, message):
    with pytest.raises(cl.Refusal, match=message):
        read(**files)
