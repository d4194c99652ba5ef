import io

import pytest
import xlsxwriter

from regviz.data.options import ReadOptions
from regviz.data.reader import read_table
from regviz.data.source import Source


@pytest.fixture(scope="session")
def read():
    """Read text or bytes as a file, with options as keywords."""

    def read(content, **options):
        content = content.encode() if isinstance(content, str) else content
        return read_table(Source.from_bytes(content, "data.csv"), ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def cells():
    """A table as {name: cells}: floats for numbers, texts for the rest, and None where missing."""

    def cell(column, row):
        text = column.text(row)
        return None if not text else float(text) if column.kind == "number" else text

    return lambda table: {column.name: [cell(column, row) for row in range(table.rows)] for column in table.columns}


@pytest.fixture(scope="session")
def workbook():
    """The bytes of an xlsx file, from each sheet's rows."""

    def workbook(**sheets):
        stream = io.BytesIO()
        with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for index, row in enumerate(rows):
                    sheet.write_row(index, 0, row)
        return stream.getvalue()

    return workbook
