"""A made-up class of four in each course site's layout, with "Homework 1" empty and out of 19.

`{0}` to `{3}` stand where the students' marks go. `IMPORTS` has what each site's import needs.
"""

import csv
import io
from dataclasses import dataclass, replace

IDS = ["2260011", "2260012", "2260013", "2260014"]
LOGINS = ["alee", "b_ng", "cruiz", "dobrien"]
NAMES = ["Ada Lee", "Bo Ng", "Cé Ruiz", "Di O'Brien"]


@dataclass(frozen=True)
class Site:
    file: str
    layout: str
    download_name: str
    blank: str = ""
    encoding: str = "utf-8"

    @property
    def data(self):
        return self.with_marks()

    def with_marks(self, *marks):
        cells = [self.blank if mark is None else mark for mark in [*marks, *[None] * 4]]
        return self.layout.format(*cells).encode(self.encoding)

    def worth(self, marks):
        return replace(self, layout=self.layout.replace("19", str(marks)))

    def download(self, n):
        together = "".join(NAMES[n].lower().split()[::-1])
        return self.download_name.format(n=n, name=NAMES[n], login=LOGINS[n], together=together)


SITES = {
    "canvas": Site(
        "export.csv",
        """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab (81),Homework 1 (82),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,19.00,(read only)
"Lee, Ada",310,2260011,alee,Main,4.50,{0},90.00
"Ng, Bo",311,2260012,b_ng,Main,,{1},
"Ruiz, Cé",312,2260013,cruiz,Main,EX,{2},
"O'Brien, Di",313,2260014,dobrien,Main,5.00,{3},100.00
"Student, Test",399,,9f2c4e6a8b0d1f3a5c7e9b2d4f6a8c0e1b3d5f7a,Main,,,
""",
        "{together}_LATE_31{n}_4400{n}_hw1-1.ipynb",
    ),
    "moodle": Site(
        "export.csv",
        """\
"First name",Surname,"ID number","Email address","Assignment: Homework 1 (Real)",\
"Assignment: Homework 1 (Percentage)","Assignment: Homework 1 (Feedback)","Course total (Real)",\
"Last downloaded from this course"
Ada,Lee,2260011,alee@example.edu,{0},-,,4.50,1800000000
Bo,Ng,2260012,b_ng@example.edu,{1},-,,-,1800000000
Cé,Ruiz,2260013,cruiz@example.edu,{2},-,,-,1800000000
Di,O'Brien,2260014,dobrien@example.edu,{3},-,,5.00,1800000000
""",
        "{name}_61{n}_assignsubmission_file_/hw1.ipynb",
        blank="-",
    ),
    "worksheet": Site(
        "export.csv",
        """\ufeff\
Identifier,"Full name","ID number","Email address",Status,Grade,"Maximum grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 610","Ada Lee",2260011,alee@example.edu,Submitted,{0},19.00,Yes,"Friday, 9:30",-,\
"Come and see me.
Bring your ""notes"", please."
"Participant 611","Bo Ng",2260012,b_ng@example.edu,Submitted,{1},19.00,Yes,"Friday, 9:40",-,
"Participant 612","Cé Ruiz",2260013,cruiz@example.edu,Submitted,{2},19.00,Yes,"Friday, 9:50",-,
"Participant 613","Di O'Brien",2260014,dobrien@example.edu,"No submission",{3},19.00,Yes,-,-,
""",
        "{name}_61{n}_assignsubmission_file_hw1.ipynb",
    ),
    "blackboard": Site(
        "export.xls",
        """\ufeff\
"Last Name"|"First Name"|"Username"|"Student ID"|"Last Access"|"Availability"|\
"Homework 1 [Total Pts: 19 Score] !82"
"Lee"|"Ada"|"alee"|"2260011"|"2027-01-08 09:30:00"|"Yes"|"{0}"
"Ng"|"Bo"|"b_ng"|"2260012"|"2027-01-08 09:40:00"|"Yes"|"{1}"
"Ruiz"|"Cé"|"cruiz"|"2260013"|"2027-01-08 09:50:00"|"Yes"|"{2}"
"O'Brien"|"Di"|"dobrien"|"2260014"|""|"Yes"|"{3}"
""".translate({ord("|"): "\t", ord("!"): "|", ord("\n"): "\r\n"}),
        "Homework_1_{login}_attempt_2027-01-08-09-30-00_hw1.ipynb",
        blank="Needs Grading",
        encoding="utf-16-le",
    ),
    "brightspace": Site(
        "export.csv",
        """\
OrgDefinedId,Username,Last Name,First Name,\
Homework 1 Points Grade <Numeric MaxPoints:19 Weight:10 Category:Work CategoryWeight:30>,\
Homework 1 Scheme Symbol,End-of-Line Indicator
#2260011,#alee,Lee,Ada,{0},,#
#2260012,#b_ng,Ng,Bo,{1},,#
#2260013,#cruiz,Ruiz,Cé,{2},,#
#2260014,#dobrien,O'Brien,Di,{3},,#
""",
        "7310{n}-5502 - {name} - Jan 8, 2027 930 AM/hw1.ipynb",
    ),
}

# The header, and a row, for a mark that is out of 11.
IMPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (82)\n",
        '"{last}, {first}",31{n},{id},{login},Main,{mark}\n',
    ),
    "moodle": (
        '"ID number","Assignment: Homework 1 (Real)","Last downloaded from this course"\n',
        "{id},{mark},1800000000\n",
    ),
    "worksheet": (
        '\ufeffIdentifier,Grade,"Last modified (grade)"\n',
        '"Participant 61{n}",{mark},-\n',
    ),
    "blackboard": (
        '\ufeff"Username"\t"Homework 1 [Total Pts: 11 Score] |82"\r\n',
        '"{login}"\t"{mark}"\r\n',
    ),
    "brightspace": (
        "OrgDefinedId,Username,Homework 1 Points Grade "
        "<Numeric MaxPoints:11 Weight:10 Category:Work CategoryWeight:30>,End-of-Line Indicator\n",
        "#{id},#{login},{mark},#\n",
    ),
}


def import_file(site, *marks):
    """The bytes that the site should be given for these marks. None is no mark."""
    text, row = IMPORTS[site]
    for n, mark in enumerate(marks):
        first, last = NAMES[n].split()
        if mark is not None:
            text += row.format(n=n, id=IDS[n], login=LOGINS[n], first=first, last=last, mark=mark)
    return text.encode(SITES[site].encoding)


def edited(site, drop=None, empty=None):
    """The site's export as UTF-8 with commas, with one column left out or left empty."""
    text = SITES[site].data.decode(SITES[site].encoding).lstrip("\ufeff")
    rows = list(csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ","))
    place = rows[0].index(drop or empty)
    for row in rows if drop else rows[1:]:
        row[place : place + 1] = [] if drop else [""]
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue().encode()
