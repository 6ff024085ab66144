"""`course paper`: a quiz and its key."""

import pytest
from bs4 import BeautifulSoup

from course_lib.tools.authoring.paper import versions_of
from course_lib.tools.cli import main

LECTURE = ["hw1:q2", "hw3:q2", "hw4:q2", "hw5:q1"]


def paper(folder, *words):
    assert main(["paper", *map(str, words), "--out", str(folder / "quiz")]) == 0
    files = (folder / name for name in ("quiz.html", "quiz-key.html"))
    return [BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in files]


@pytest.fixture(scope="module")
def lecture_quiz(tmp_path_factory):
    return paper(tmp_path_factory.mktemp("paper"), *LECTURE, "--versions", "4")


def test_the_key_is_right_for_the_numbers_that_are_printed(lecture_quiz):
    quiz, key = (page.select("article") for page in lecture_quiz)
    assert len(quiz) == len(key) == 4
    for sheet, answers in zip(quiz, key, strict=True):
        tn, fp, fn, tp = (int(cell.text) for cell in sheet.table.select("td") if cell.text)
        printed = [float(each.text) for each in answers.select_one(".answers").select("b")]
        expected = [tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)]
        assert printed == pytest.approx(expected, abs=0.00051)
        assert f"{tp} + {fp}" in answers.select_one(".working").text
        swapped = answers.select_one(".wrong li")
        assert "FP and FN swapped" in swapped.text
        assert [float(each.text) for each in swapped.select("b")] == printed[1::-1]
        assert not sheet.select(".answers, .working, .wrong") and "_" not in sheet.text


def test_no_two_versions_share_a_questions_answers(lecture_quiz):
    answers = [
        [each.text for each in sheet.select(".answers")]
        for sheet in lecture_quiz[1].select("article")
    ]
    assert [len(set(column)) for column in zip(*answers, strict=True)] == [4] * 4


def test_more_versions_keep_the_first_and_a_term_changes_them():
    def numbers(count, term=""):
        return [
            items[0].problem.data for items in versions_of(["hw1:q2"], count, None, term).values()
        ]

    assert numbers(3)[:2] == numbers(2) != numbers(2, "2027")


def test_a_teachers_own_questions_are_worded_and_their_text_stays_text(tmp_path):
    assert main(["new", "quiz1", str(tmp_path)]) == 0
    words = ["quiz1:q1", "QUIZ1:Q4", "--course", tmp_path, "--title", "<i>Test</i>"]
    quiz, key = paper(tmp_path, *words)
    assert quiz.h1.text == "<i>Test</i>"
    assert "Number of errors" in quiz.text and "A patient has just tested positive" in quiz.text
    assert "advises another test" in key.text and "advises" not in str(quiz)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["hw1"], "as in hw1:q2"),
        (["hw1:q4"], "On paper, hw1 has q1, q2, q3, q7"),
        (["hw1:q9"], "no question 'q9'"),
        (["quiz1:q1"], "needs --course"),
        (["hw1:q2", "HW1:q2"], "named twice"),
        (["hw1:q2", "--versions", "27"], "from 1 to 26"),
        (["hw1:q7", "--versions", "7"], "only 6 different sets of answers"),
    ],
)
def test_a_paper_that_cannot_be_made_is_refused(tmp_path, capsys, words, told):
    assert main(["paper", *words, "--out", str(tmp_path / "quiz")]) == 2
    assert told in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_no_file_is_replaced(tmp_path):
    (tmp_path / "quiz-key.html").write_text("mine")
    assert main(["paper", "hw1:q2", "--out", str(tmp_path / "quiz.html")]) == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
