"""What the name of a file in a site's download says: who sent it, and when."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

from dateutil import parser

# Each finds the candidates for the sender, in order. A name may itself hold underscores and digits.
CANVAS_ID = r"_(?=(\d+)_\d+_)"
MOODLE_NAME = r"([^/]+?)_\d+_assignsubmission_"
MOODLE_PARTICIPANT = r"_(\d+)_assignsubmission_"
BLACKBOARD_USERNAME = r"_(?=([^/]+?)_attempt_\d{4}-)"
BRIGHTSPACE_NAME = r"\d+-\d+ - ([^/]+?) ?- "
LATE, ON_TIME = "late", "on time"


def words(text: str) -> str:
    """What "Lee, Ada" and "ada lee" have in common. Sites drop punctuation from file names."""
    plain = re.sub(r"['’.]", "", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(sorted(re.split(r"[\s,_#]+", plain))).strip()


def senders(pattern: str, file: str) -> list[str]:
    """What the file's name may call its sender, by one of the patterns above.

    >>> senders(CANVAS_ID, "de_la_cruzana_LATE_501_88001_hw1.ipynb")
    ['501']
    """
    is_anonymous = pattern == CANVAS_ID and re.search(r"(^|/)anon_", file)
    return [*map(words, re.findall(pattern, file))] if pattern and not is_anonymous else []


def handed_in(file: str) -> str:
    """The time in the file's name, or `LATE` or `ON_TIME` if it has only Canvas's mark, or "".

    >>> handed_in("7310-5502 - Ada Lee - Jan 8, 2027 930 PM/hw1.ipynb")
    '2027-01-08T21:30:00'
    """
    if found := re.search(r"_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)", file):
        return read_time("{} {}:{}:{}".format(*found.groups()))
    brightspace = r"\d+-\d+ - [^/]+?- ([^/-]+\d{4}) (\d\d?)[:_]?(\d\d)( [AP]M)?"
    if found := re.search(brightspace, file):
        return read_time("{} {}:{}{}".format(*found.groups("")))
    if found := re.search(r"(?:^|_)(LATE_|late_)?(?:anon_[^_]+|\d+)_\d+_", file):
        return LATE if found[1] else ON_TIME
    return ""


def read_time(text: str) -> str:
    """A time as a site writes it in English, in ISO form. It is "" if the text is anything else."""
    # In 01/02/2027 the day cannot be told from the month.
    if re.search(r"[A-Za-z]{3}.*\d{4}|\d{4}-\d\d-\d\d", text) and re.search(r"\d:\d\d", text):
        with suppress(ValueError, OverflowError):
            return parser.parse(text, ignoretz=True).isoformat()
    return ""


def lateness(time: str, due: str) -> str:
    """How late a file is, in words, or "" if it is not. `time` comes from `handed_in`.

    >>> lateness("2027-01-09T02:04:00", "2027-01-08T23:59:00")
    'late by 2 h 5 min'
    """
    if not due or time in ("", ON_TIME):
        return ""
    if time == LATE:
        return "late: the site marks it so"
    minutes = int((datetime.fromisoformat(time) - datetime.fromisoformat(due)).total_seconds() / 60)
    parts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60}
    amount = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    return f"late by {amount}" if minutes > 0 else ""
