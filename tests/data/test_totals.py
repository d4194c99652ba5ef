"""Subtotals and statistics are skipped when they add up, and rows that only look like them are kept."""

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(3)
SALES = pd.DataFrame(
    {
        "region": np.repeat(["East", "North", "South", "West"], [8, 12, 1, 8]),
        "units": RNG.integers(20, 70, 29),
        "profit": RNG.normal(5, 20, 29).round(2),
        "sales": RNG.normal(50, 10, 29).round(2),
    }
)
NUMBERS = ["units", "profit", "sales"]


def line(label, values):
    return ",".join([label, *(f"{value:.10g}" for value in values)]) + "\n"


def lines(frame):
    return frame.to_csv(index=False, header=False)


def report(label, figure="sum", above=False, frame=SALES, grand=None):
    text = ""
    for name, group in frame.groupby("region", sort=False):
        summary = line(label.format(name), group[NUMBERS].agg(figure).round(2))
        text += summary + lines(group) if above else lines(group) + summary
    return "region,units,profit,sales\n" + text + (line(grand, frame[NUMBERS].agg(figure).round(2)) if grand else "")


@pytest.mark.parametrize("grand", [None, "Grand Total", "Total"])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(
    ("label", "figure"),
    [
        *((label, "sum") for label in ["{} Total", "Total", "Total for {}", "{} Ergebnis", "Sum:", "All", "", "{}"]),
        *((label, "mean") for label in ["{} Average", "Mean", "{} Total"]),
    ],
)
def test_subtotals(read, cells, label, figure, above, grand):
    assert cells(read(report(label, figure, above, grand=grand))) == SALES.to_dict("list")


def test_a_pivot_table_names_each_group_once(read, cells):
    text = "year,region,units,profit,sales\n"
    for year in (2020, 2021):
        for index, (name, group) in enumerate(SALES.groupby("region")):
            rows = [line(",", row) for row in group[NUMBERS].to_numpy()]
            rows[0] = f"{'' if index else year},{name}{rows[0][1:]}"
            text += "".join(rows) + line(f",{name} Total", group[NUMBERS].sum())
        text += line(f"{year} Total,", SALES[NUMBERS].sum())
    text += line("Grand Total,", 2 * SALES[NUMBERS].sum())
    assert cells(read(text)) == {"year": [2020] * 29 + [2021] * 29, **pd.concat([SALES, SALES]).to_dict("list")}


def test_a_compact_pivot_table_has_its_sums_above_their_groups(read, cells):
    half = report("{}", above=True).split("\n", 1)[1]
    halves = [line("2020", SALES[NUMBERS].sum()) + half, line("2021", 2 * SALES[NUMBERS].sum()) + half + half]
    text = "Row Labels,units,profit,sales\n" + "".join(halves) + line("Grand Total", 3 * SALES[NUMBERS].sum())
    assert cells(read(text))["sales"] == SALES.sales.tolist() * 3


def test_subtotals_beside_a_year_and_a_rate(read, cells):
    text = "region,year,sales,share\n"
    for name, group in SALES.groupby("region"):
        text += "".join(line(name, [2020, sales, sales / 97]) for sales in group.sales)
        text += line("Total", [2020, group.sales.sum(), group.sales.max() / 97])
    assert cells(read(text))["sales"] == SALES.sales.tolist()


@pytest.mark.parametrize("row", [0, 3, 27, 28])
@pytest.mark.parametrize("name", ["Total", "Total Energies", "Average"])
def test_a_company_of_that_name_is_data(read, cells, name, row):
    firms = SALES.assign(region=[name if index == row else f"Firm {index}" for index in range(29)])
    assert cells(read(firms.to_csv(index=False))) == firms.to_dict("list")


def test_a_company_among_subtotals(read, cells):
    text = report("{} Total").replace("East,", "Total,", 1)
    assert cells(read(text))["sales"] == SALES.sales.tolist()


@pytest.mark.parametrize("seed", range(40))
def test_a_level_called_total_is_data(read, seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([9, 30, 300]))
    cycle = np.arange(rows) % 3
    columns = [cycle + 1, np.arange(rows) // 3, rng.integers(0, 2, rows), rng.integers(1, 6, rows)]
    frame = pd.DataFrame({f"x{index}": columns[index] for index in rng.permutation(4)[: 1 + seed % 3]})
    frame["surgery"] = np.where(cycle == 2 if seed % 2 else rng.random(rows) < 0.4, "Total", "Partial")
    frame["y"] = rng.normal(50, 10, rows).round(1) if seed % 4 < 2 else rng.integers(0, 2, rows)
    assert read(frame.to_csv(index=False)).rows == rows


@pytest.mark.parametrize("gap", [[], [[]]])
@pytest.mark.parametrize("decimals", [2, 12])
@pytest.mark.parametrize(
    "figures", ["mean std", "mean", "count mean std min median max", "sum mean sem", "min max mean"]
)
def test_statistics_without_labels(read, cells, workbook, figures, decimals, gap):
    data = SALES[NUMBERS]
    foot = data.agg(figures.split()).round(decimals).to_numpy().tolist()
    assert cells(read(workbook(Data=[NUMBERS, *data.to_numpy().tolist(), *gap, *foot]))) == data.to_dict("list")


def test_statistics_above_the_data(read, cells):
    head = line("M", SALES[NUMBERS].mean()) + line("SD", SALES[NUMBERS].std())
    assert cells(read("region,units,profit,sales\n" + head + "\n" + lines(SALES))) == SALES.to_dict("list")


def test_rows_below_a_gap_and_a_centre_point_are_data(read):
    assert read(SALES[:26].to_csv(index=False) + "\n" + lines(SALES[26:])).rows == 29
    corners = "".join(f"{a},{b},{c}\n" for a in (100, 300) for b in (10.5, 90.5) for c in (1000, 2000))
    assert read("a,b,c\n" + corners + "200,50.5,1500\n").rows == 9


def test_a_row_number_is_not_a_count(read):
    rows = [f"{index},{index * 7 % 11}\n" for index in range(60)]
    assert read("day,y\n" + "".join(rows[:58]) + "\n" + "".join(rows[58:])).rows == 60


@pytest.mark.parametrize("seed", range(10))
def test_rows_of_small_counts_are_no_statistics(read, seed):
    rng = np.random.default_rng(seed)
    counts = pd.DataFrame(rng.poisson(0.1, (600, 8)) * rng.choice([1, 4], (600, 8), p=[0.9, 0.1])).add_prefix("item ")
    assert read(counts.to_csv(index=False)).rows == 600
    assert read(counts[:-4].to_csv(index=False) + "\n" + lines(counts[-4:])).rows == 600


@pytest.mark.parametrize("seed", range(10))
def test_blank_lines_between_groups_set_no_statistics_apart(read, seed):
    answers = pd.DataFrame(np.random.default_rng(seed).poisson(0.7, (30, 8))).add_prefix("q")
    groups = [lines(answers[start : start + 3]) for start in range(0, 30, 3)]
    assert read(answers[:0].to_csv(index=False) + "\n".join(groups)).rows == 30


@pytest.mark.parametrize("name", ["Max", "SD", "Average"])
def test_a_year_and_an_id_are_no_sign_of_a_mean(read, name):
    rows = "".join(f"n{index},{20231000 + index},2023,{40 + index * 7 % 31}\n" for index in range(20))
    assert read(f"name,number,year,score\n{rows}{name},20231020,2023,91\n").rows == 21


def test_a_row_near_the_mean_of_the_next_three_is_no_subtotal(read):
    text = "a,b,c,d,e,f\n"
    for base in (np.array([7.4, 6.9, 8.4, 8.0, 7.9, 7.5]), np.array([6.1, 7.7, 5.3, 8.8, 6.6, 7.2])):
        text += lines(pd.DataFrame([base + step for step in (0, 1.3, -2.1, 0.8)]).round(1))
    assert read(text).rows == 8


def test_a_table_of_words_has_no_statistics(read):
    assert read("size,colour\n" + "big,red\nsmall,blue\nbig,blue\n" * 4).rows == 12


@pytest.mark.parametrize("figure", ["sum", "mean"])
@pytest.mark.parametrize("columns", [["region", "sales"], ["region", "units"], ["units"]])
def test_a_lone_figure_that_looks_unlike_the_data_is_skipped(read, cells, columns, figure):
    data = SALES[columns]
    foot = "," * (len(columns) - 1) + f"{data[columns[-1]].agg(figure):.4f}\n"
    table = read(data.to_csv(index=False) + foot)
    if columns == ["units"]:  # With no label to leave blank, it may be a row of data.
        assert table.rows == 30 and table.notes[0].startswith("Check line 31: kept as data")
    else:
        assert cells(table) == data.to_dict("list")


def test_a_mean_filled_into_the_last_row_is_data(read):
    table = read(SALES[["region", "sales"]].to_csv(index=False) + f"West,{SALES.sales.mean()}\n")
    assert (table.rows, table.notes) == (30, ())


def test_a_row_like_the_rest_is_kept_below_a_gap_even_at_the_mean(read):
    table = read(SALES[["region", "sales"]].to_csv(index=False) + f"\nWest,{SALES.sales.mean():.2f}\n")
    assert table.rows == 30 and table.notes[0].startswith("Check line 32: kept as data")
