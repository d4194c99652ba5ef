"""Lengths of time are numbers, and times of day are not."""

import io

import pytest
import xlsxwriter


def column(name, texts):
    return f"{name};y\n" + "".join(f"{text};{index * index}\n" for index, text in enumerate(texts.split("|")))


@pytest.mark.parametrize(
    ("name", "texts", "expected"),
    [
        ("t", "1:23:45|26:10:00|0:00:07", [5025, 94200, 7]),
        ("t", "126:10:00|-0:05:00|1:00:00,5", [454200, -300, 3600.5]),
        ("t", "59:30|1:02:10|DNF|NA", [3570, 3730, None, None]),
        ("t", "1:23.45|1:22.5|0:59.25", [83.45, 82.5, 59.25]),
        ("t", "7:30|38:00|12:15", [450, 2280, 735]),
        ("Call duration", "1:23:45|0:10:00|0:00:07", [5025, 600, 7]),
    ],
)
def test_durations_are_numbers(read, cells, name, texts, expected):
    table = read(column(name, texts))
    assert cells(table)[name] == pytest.approx(expected)
    assert "was read as durations" in table.notes[0]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ("1:23:45|23:10:00|24:00:00", "time"),
        ("9:30 am|1:15 pm|2:00 pm", "time"),
        ("1900-01-01 09:30:00|1900-01-01 14:05:00|1900-01-01 15:00:00", "date"),
    ],
)
def test_what_may_be_a_time_of_day_is_left_out(read, texts, reason):
    assert read(column("t", texts)).column("t").left_out == reason


def test_the_chosen_kind_decides(read, cells):
    assert cells(read(column("t", "1:23:45|0:10:00"), kinds=(("t", "number"),)))["t"] == [5025, 600]
    assert cells(read(column("t", "30:00|45:00"), kinds=(("t", "category"),)))["t"] == ["30:00", "45:00"]


def test_durations_in_a_workbook(read, cells):
    hours, stream = [1.5, 26.25, 24, 700], io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["t", "y"])
        sheet.write_column(1, 0, [each / 24 for each in hours], book.add_format({"num_format": "[h]:mm:ss"}))
        sheet.write_column(1, 1, [3, 1, 4, 1])
    assert cells(read(stream.getvalue()))["t"] == [3600 * each for each in hours]
