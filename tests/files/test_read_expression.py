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


@pytest.mark.parametrize("blank", ["", "NA", "null", "NaN", "#N/A", "?"])
def test_a_missing_value_costs_no_sample(read, blank):
    holed = X.mask(np.eye(8, 5, dtype=bool))
    study = read(holed.T.to_csv(na_rep=blank))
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
    with pytest.raises(cl.Refusal, match=r"label=.*'diagnosis', 'Patient ID'"):
        read(labels=labels)


def noise(samples, genes=50):
    random = np.random.RandomState(0)
    return pd.DataFrame(random.rand(samples, genes)).add_prefix("S", axis=0).add_prefix("G")


@pytest.mark.parametrize(
    ("patients", "each", "classes"),
    [(24, 5, lambda n: n // 5 % 2), (4, 30, lambda n: n // 60), (12, 2, lambda n: n % 2)],
    ids=["five samples each", "four mice", "pairs of tumour and normal"],
)
def test_repeats_show_a_patient_whatever_the_column_is_called(read, patients, each, classes):
    matrix, n = noise(patients * each), np.arange(patients * each)
    about = {"type": classes(n), "orig.ident": n // each, "sex": n % 3 == 0}
    files = matrix.to_csv(), pd.DataFrame(about, matrix.index)[::-1].to_csv()
    with pytest.raises(cl.Refusal, match=r"value of 'orig.ident', as .* group=False"):
        read(*files, label="type")
    assert read(*files, label="type", group=False).groups is None
    assert read(*files, label="type", group="orig.ident").groups.tolist() == list(n // each)


@pytest.mark.parametrize(
    ("name", "values", "counts"),
    [
        ("Age at onset", np.arange(24) + 40, True),
        ("T", np.arange(24) % 4, False),
        ("tumour_size", np.arange(24) / 7, False),
        ("Y", np.arange(24) % 2, True),
    ],
    ids=["by its name", "whole numbers", "in lower case", "a copy of the labels"],
)
def test_a_column_unlike_the_genes_is_asked_about(read, name, values, counts):
    genes = (noise(24) * 100).round() if counts else noise(24)
    labels = pd.Series(["a", "b"] * 12, genes.index, name="type").to_csv()
    matrix = genes.assign(**{name: values}).to_csv()
    with pytest.raises(cl.Refusal, match=rf"not_genes=\['{name}'\]"):
        read(matrix, labels)
    assert read(matrix, labels, not_genes=[name]).X.columns.equals(genes.columns)
    assert name in read(matrix, labels, not_genes=[]).X


def test_a_low_count_that_follows_the_labels_by_chance_is_a_gene(read):
    study = read("gene,a,b,c,d\nG1,9,14,30,41\nG2,0,0,1,1", "id,type\na,x\nb,x\nc,y\nd,y")
    assert study.X.shape == (4, 2) and len(study.notes) == 1


def test_a_tag_that_geo_gives_twice_has_two_columns(read):
    def line(field, cells):
        return "\t".join([f"!Sample_characteristics_{field}", *cells]) + "\n"

    series = gzip.decompress(MATRICES["GEO"][0]).decode()
    added = line("ch2", ["disease state: pool"] * 8) + line("ch1", ['"patient: a\rb"'] * 8)
    added += line("ch1", Y) + line("ch1", ["fresh"] * 8)
    series = series.replace("!Sample_protocol", added + "!Sample_protocol", 1)
    with pytest.raises(cl.Refusal, match=r"'disease state \(ch1\)', 'disease state \(ch2\)'"):
        read(series, series, label="disease state")
    for label in ("disease state (ch1)", "characteristics_ch1 (ch1)"):
        study = read(series, series, label=label, group="patient (ch1)")
        assert_whole(study)
        assert study.groups.nunique() == 4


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
        ({"matrix": geo("ID_REF\tS1\tS2\n")}, "counts are in a supplementary file"),
        ({"not_genes": ["age"]}, "the matrix does not have"),
        ({"labels": LABELS + "S1,normal\n"}, "disagree about 'S1'"),
        ({"labels": LABELS.replace("normal", "tumour")}, "two or more classes"),
        ({"label": "stage"}, "no column 'stage'"),
        ({"label": "diagnosis", "group": "diagnosis"}, "both the label and the group"),
    ],
)
def test_what_cannot_be_read_is_named(read, files, message):
    with pytest.raises(cl.Refusal, match=message):
        read(**files)


def test_a_patient_at_the_start_of_a_samples_name_is_asked_about(read):
    names = [f"P{number // 2}_{'ab'[number % 2]}" for number in range(8)]
    labels = pd.Series(sorted(Y), pd.Index(names, name="sample"), name="diagnosis")
    files = X.set_axis(names).T.to_csv(), labels.to_csv()
    with pytest.raises(cl.Refusal, match="group='start of sample'"):
        read(*files)
    assert read(*files, group="start of sample").groups.nunique() == 4


@pytest.mark.parametrize(("genes", "name"), [(X, "OS_months"), (X.round(), "PSA")])
def test_a_measurement_among_the_genes_is_asked_about(read, genes, name):
    with pytest.raises(cl.Refusal, match=f"not_genes=..{name}"):
        read(genes.assign(**{name: np.linspace(0.5, 9, 8)}).to_csv())
