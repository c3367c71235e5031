"""Dates in every usual spelling, and none invented."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from sitemill.model.dates import AmbiguousDateError, instant, w3c
from tests.support.published import NS, schema

DAY, TIME = "2024-03-25", "2024-03-25T15:15:00"
SPELLINGS = {
    DAY: [
        *(DAY, date(2024, 3, 25), b"2024-03-25", " 2024-3-25 ", "2024/03/25", "2024.03.25"),
        *(
            "20240325",
            20240325,
            "2024年3月25日",
            "２０２４-０３-２５",
            "'2024-03-25",
            "2024-03-25+01:00",
        ),
        *("25/03/2024", "3/25/2024", "25.3.24", "25. 3. 2024", "25-03-2024", 45376, "45376"),
        *("25 Mar 2024", "25-Mar-24", "March 25th, 2024", "Monday, March 25, 2024", "25MAR2024"),
        "Mon, 25 Mar 2024 15:15:00 IST",
    ],
    f"{TIME}+00:00": [
        *(f"{TIME}+00:00", TIME, datetime(2024, 3, 25, 15, 15, 0, 999), "2024-03-25 15:15"),
        *("2024-03-25 15:15:00.123456+00", "2024-03-25 15:15:00 UTC", "3/25/2024 3:15 PM"),
        *("25.03.2024  15:15:00", "Mon, 25 Mar 2024 15:15:00 GMT", "Mon Mar 25 15:15:00 2024"),
        *("March 25, 2024 at 3:15pm", "20240325151500", "45376.635416667", "45376,635416667"),
        *(1711379700, "1711379700", 1711379700_000, 1711379700.5, Decimal(1711379700)),
    ],
    f"{TIME}Z": [f"{TIME}Z", f"{TIME}.000Z", "2024-03-25t15:15z", "20240325T151500Z"],
    f"{TIME}+01:00": [
        *("2024-03-25T15:15+01:00", f"{TIME}+0100", "2024-03-25 15:15:00 +0100"),
        *("25/Mar/2024:15:15:00 +0100", "Mon Mar 25 15:15:00 CET 2024"),
        *(
            "Mon Mar 25 2024 15:15:00 GMT+0100 (Central European Time)",
            f"{TIME}+01:00[Europe/Rome]",
        ),
    ],
    f"{TIME}-04:00": ["Mon, 25 Mar 2024 15:15:00 EDT", "2024-03-25 15:15:00-04"],
    "2024-03-25T00:15:00+00:00": [f"{TIME}+15:00", "25 Mar 2024 12:15 AM"],
}


@pytest.mark.parametrize(
    ("value", "text"), [(value, text) for text, values in SPELLINGS.items() for value in values]
)
def test_a_spelling_gives_its_date(value, text):
    assert w3c(value) == text


@pytest.mark.parametrize(
    "value",
    [
        *("", "soon", "2024", "2024-03", "March 2024", "25 March", "Mar-24", "Monday", "15:15"),
        *("Monday March 2024", "2024-02-30", "0000-00-00", "0000-00-00 00:00:00", "13/13/2024"),
        *("24-03-25", f"{DAY}T25:00:00Z", f"{TIME}+25:00", f"{DAY} junk", "9" * 400, "may 5 " * 9),
        *(0, -1, 7, 2024, True, None, float("nan"), float("inf"), Decimal("NaN"), 10**400, []),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_no_part_of_a_date_is_invented(value):
    with pytest.raises(ValueError):
        w3c(value)


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(AmbiguousDateError):
        w3c("01.02.2024")
    assert (w3c("1/2/2024", True), w3c("1/2/2024", False)) == ("2024-02-01", "2024-01-02")
    assert w3c("2/2/2024") == "2024-02-02"


ZONES = st.integers(-86_399, 86_399).map(lambda seconds: timezone(timedelta(seconds=seconds)))
MOMENTS = st.datetimes(datetime(1000, 1, 2), datetime(9000, 1, 1), timezones=ZONES | st.just(UTC))
PIECES = st.sampled_from([*"0123-/.:TZ+ ", "2024", "12", "31", "Mar", "PM", "GMT", DAY, TIME])


@given(MOMENTS)
def test_a_moment_is_kept(moment):
    assert instant(w3c(moment)) == moment.replace(microsecond=0)


@given(st.lists(MOMENTS | st.floats() | st.lists(PIECES, max_size=6).map("".join), min_size=10))
def test_whatever_is_returned_passes_the_schema_and_is_stable(values):
    urlset = etree.Element(f"{NS}urlset")
    for value in [DAY, *values]:
        try:
            text = w3c(value)
        except ValueError:
            continue
        assert w3c(text) == text
        url = etree.SubElement(urlset, f"{NS}url")
        etree.SubElement(url, f"{NS}loc").text = "https://example.com/"
        etree.SubElement(url, f"{NS}lastmod").text = text
    schema().assertValid(urlset)
