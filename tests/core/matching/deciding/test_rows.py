import math
import random

import pandas as pd
import pytest

import bayescheck
from bayescheck.api.inputs import as_records
from bayescheck.errors import InputError
from bayescheck.import_options import ImportDoubt
from tests.core.files.samples import cells
from tests.matching_cases import network, node

MODEL = network(
    node("Sex", "f m"),
    node("Weight", "light heavy", intervals=(0, 70, math.inf)),
    node("Height", "short tall", intervals=(0, 172, math.inf)),
    node("Surgery", "Partial Total"),
    node("Rating", "Poor Average Good"),
    node("Smoker", "Smoker NonSmoker"),
    node("Cancer", "Cancer Healthy"),
)
HEAD = "Id,Sex,Weight,Height\n"
NORTH, SOUTH = "1,f,60,170\n2,m,80,180\n3,f,55.5,160\n", "4,m,90,185\n5,f,61,165\n6,m,77,178\n"
PEOPLE = HEAD + NORTH + SOUTH
NAMED = "Name,Weight,Height\nAnn,60,170\nBo,80,180\nCy,55.5,160\nDi,90,185\nEd,61,165\nFlo,77,178\n"
BARE = "Weight,Height\n60,170\n80,180\n55.5,160\n90,185\n61,165\n77,178\n"
THIRDS = "Weight,Height\n60,170\n80,180\n55.5,160\n{}90,185\n61,165\n77,178\n{}58,161\n82,179\n63,177\n{}"
PLAIN_THIRDS = THIRDS.format("", "", "")
GERMAN = PEOPLE.replace(",", ";").replace(".", ",")
WORDS = "Sex,Rating\nf,Good\nm,Poor\nf,Poor\nm,Good\nf,Good\nm,Average\n"
OPERATED = "Surgery,Weight,Height\nPartial,60,170\nTotal,80,180\nPartial,55,160\nTotal,90,185\nTotal,61,165\n"
FROM_R = '"Weight" "Sex"\n"1" 60 "f"\n"2" 80 "m"\n"3" 81 "m"\n'
SITES = "Site,Weight,Height\nN,60,170\nN,80,180\nN,55.5,160\n{}S,90,185\nS,61,165\nS,77,178\n{}"


@pytest.fixture
def records(tmp_path):
    def records(text, **keywords):
        (tmp_path / "d.csv").write_text(text, encoding="utf-8")
        return as_records(MODEL, tmp_path / "d.csv", **keywords).data

    return records


def measurements(count):
    draw = random.Random(count)
    return pd.DataFrame(
        {"Weight": draw.choices(range(50, 99), k=count), "Height": draw.choices(range(150, 199), k=count)}
    )


def below_header(text, rows):
    return text.replace("\n", f"\n{rows}\n", 1)


STRAYS = {
    "units": (below_header(PEOPLE, ",,kg,cm"), PEOPLE),
    "units in brackets": (below_header(PEOPLE, "-,(f/m),[stone],[ft]"), PEOPLE),
    "dashes": (below_header(PEOPLE, "-,,-,-"), PEOPLE),
    "one unit": (below_header(PEOPLE, ",,kg,"), PEOPLE),
    "Russian units": (below_header(PEOPLE, "№,пол,кг,см"), PEOPLE),
    "a rule": (below_header(PEOPLE, "---,---,---,---"), PEOPLE),
    "R's types": (below_header(PEOPLE, "<int>,<chr>,<dbl>,<dbl>"), PEOPLE),
    "SPSS labels": (below_header(PEOPLE, "Number,Sex of patient,Body weight,Body height"), PEOPLE),
    "SurveyMonkey": (below_header(WORDS, "Response,Response"), WORDS),
    "questions of two lines": (below_header(WORDS, '"Are you\na man?",How was it?\n{1},{2}'), WORDS),
    "Orange": (below_header(WORDS, "discrete,discrete\n,class"), WORDS),
    "header again": (WORDS.replace("m,Good", "Sex,Rating\nm,Good"), WORDS),
    "another header": (HEAD + NORTH + "Nr,Geschlecht,Gewicht,Größe\n" + SOUTH, PEOPLE),
    "total": (PEOPLE + "Total,,423.5,1038\n", PEOPLE),
    "total in Chinese": (PEOPLE + "合计,,423.5,1038\n", PEOPLE),
    "total under a node": (PEOPLE + ",Yhteensä,423.5,1038\n", PEOPLE),
    "total with no label": (PEOPLE + ",,423.5,1038\n", PEOPLE),
    "total that is out of date": (PEOPLE + "Razem,,400,999\n", PEOPLE),
    "total with the next number": (PEOPLE + "7,,423.5,1038\n", PEOPLE),
    "total of one column": (PEOPLE + ",,423.5,\n", PEOPLE),
    "total with thousands": (PEOPLE + 'Total,,423.5,"1,038"\n', PEOPLE),
    "total on top": (below_header(PEOPLE, "All,,423.5,1038"), PEOPLE),
    "total of numbers alone": (BARE + "423.5,1038\n", BARE),
    "total on top of numbers": (below_header(BARE, "423.5,1038"), BARE),
    "mean of numbers alone": (BARE + "70.583333,173\n", BARE),
    "total and mean apart": (BARE + "\n423.5,1038\n70.6,173\n12.9,9.4\n", BARE),
    "rounded means with no label": (PEOPLE + ",,71,173\n", PEOPLE),
    "legend": (WORDS + "\nf,= female\nm,= male\n", WORDS),
    "second table": (WORDS + "\nSex,Count\nf,3\nm,3\n", WORDS),
    "variance of numbers alone": (BARE + "187.64,92\n", BARE),
    "standard error of numbers alone": (BARE + "5.59,3.92\n", BARE),
    "subtotals of numbers alone": (THIRDS.format("195.5,510\n", "228,528\n", "203,517\n"), PLAIN_THIRDS),
    "one subtotal of numbers alone": (THIRDS.format("195.5,510\n", "", ""), PLAIN_THIRDS),
    "means of groups of numbers alone": (
        BARE + "66,171\n69.929,172.714\n" + "58,161\n82,179\n63,177\n67.667,172.333\n",
        BARE + "66,171\n58,161\n82,179\n63,177\n",
    ),
    "German": (GERMAN + "Summe;;423,5;1038\nMittelwert;;70,58;173\n", GERMAN),
    "R's NA in a total": (PEOPLE + "Total,NA,423.5,1038\n", PEOPLE),
    "janitor's total": (PEOPLE + "Total,-,423.5,1038\n", PEOPLE),
    "pandas' margins": (NAMED + "All,70.58333333333333,173.0\n", NAMED),
    "rounded mean among names": (NAMED + "Moyenne,70.6,173\n", NAMED),
    "median among names": (NAMED + "Mediana,69,174\n", NAMED),
    "extremes among names": (NAMED + "Min,55.5,160\nMax,90,185\n", NAMED),
    "describe": (NAMED + "count,6,6\nmean,70.58,173\nstd,13.6,9.6\n25%,60.25,166.25\n", NAMED),
    **{
        f"describe on top of {count}, {'labelled' if index else 'bare'}": (
            pd.concat([measurements(count).describe(), measurements(count)]).to_csv(
                index=index, index_label="Id"
            ),
            measurements(count).astype(float).to_csv(index=index, index_label="Id"),
        )
        for count in (12, 400)
        for index in (True, False)
    },
    "numbers of the columns": (below_header(NAMED, "1,2,3"), NAMED),
    "a total that is a state too": (OPERATED + "Total,346,860\n", OPERATED),
    "footnote below R's row names": (FROM_R + "\nSource: a\n", FROM_R),
    "variance": (PEOPLE + "Varianza,,186,92\n", PEOPLE),
    "counts of answers": (WORDS + "n = 6,n = 6\n", WORDS),
    "counts as numbers": (WORDS + "\n6,6\n", WORDS),
    "subtotals": (HEAD + NORTH + "Nord,,195.5,510\n" + SOUTH + "Sud,,228,528\nTotale,,423.5,1038\n", PEOPLE),
    "subtotals with no label": (HEAD + NORTH + ",,195.5,510\n" + SOUTH + ",,228,528\n", PEOPLE),
    "subtotals above": (HEAD + "Nord,,195.5,510\n" + NORTH + "Sud,,228,528\n" + SOUTH, PEOPLE),
    "Excel's subtotals": (
        SITES.format("N Ergebnis,195.5,510\n", "S Ergebnis,228,528\n"),
        SITES.format("", ""),
    ),
    "means of groups": (HEAD + NORTH + "Media,,65.17,170\n" + SOUTH + "Media,,76,176\n", PEOPLE),
    "headings": (HEAD + "Ward A,,,\n" + NORTH + "Ward B,,,\n" + SOUTH, PEOPLE),
    "short heading": (HEAD + NORTH + "Ward B\n" + SOUTH, PEOPLE),
    "comment": (HEAD + NORTH + "# checked, twice\n" + SOUTH, PEOPLE),
    "footnote": (PEOPLE + ",,,\nSource: a survey,,,\n", PEOPLE),
    "footnote that adjoins": (PEOPLE + "* estimated,,,\n", PEOPLE),
    "footnote among names": (NAMED + "Quelle: eigene Erhebung,,\n", NAMED),
    "footnote among names, apart": (NAMED + "\n出典:調査,,\n", NAMED),
    "footnotes with commas": (WORDS + "\nSource: survey\nNote: a, b\nBy Ann, Bo, and Cy\n", WORDS),
    "footnote of two cells": (PEOPLE + "\nExported:,2024-03-01,,\n", PEOPLE),
    "psql": (WORDS + "(6 rows)\n", WORDS),
    "end mark": (WORDS + "END\n", WORDS),
    "preamble": ("Study:,Heart\nN:,6\n\n" + WORDS, WORDS),
    "preamble that adjoins": ("Étude,Cœur,,\nDate,2024,,\n" + PEOPLE, PEOPLE),
    "preamble and units": ("Logger,7,,\nSite,N,,\n\n" + below_header(PEOPLE, ",,kg,cm"), PEOPLE),
    "wide preamble": ("Made by,Ann,on,Monday,at,noon\n\n" + PEOPLE, PEOPLE),
}


def test_a_question_says_how_many_rows_it_does_not_show(records):
    with pytest.raises(ImportDoubt, match=r"line 7: 50%.*\n    and 2 more"):
        records(STRAYS["describe on top of 400, labelled"][0])


def test_where_zeros_abound_a_record_of_zeros_is_no_row_of_minima(records):
    frame = measurements(60)
    frame.loc[::3, "Weight"] = frame.loc[::4, "Height"] = 0
    assert len(records(frame.to_csv(index=False), accept_close=True)) == 60


@pytest.mark.parametrize("name", STRAYS)
def test_a_stray_row_is_skipped_with_a_note_or_stops_with_a_remedy_that_works(records, name):
    text, clean = STRAYS[name]
    try:
        data = records(text)
    except ImportDoubt as doubt:
        data = records(text, **doubt.question.answers[0].changes)
    assert any("Skipped" in note or "passed over" in note for note in data.notes)
    assert cells(data) == cells(records(clean))


@pytest.mark.parametrize(
    "name", ["units", "SPSS labels", "total", "German", "footnote", "header again", "psql"]
)
def test_what_is_certain_needs_no_answer(records, name):
    assert len(records(STRAYS[name][0])) == 6


@pytest.mark.parametrize(
    "text",
    [
        "Surgery,Weight\n" + "Partial,50\n" * 6 + "Total,300\n",
        "Rating,Weight\n" + "Good,50\nPoor,40\n" * 3 + "Average,45\n",
        "Sex,Weight\n" + "f,60\nm,80\n" * 3 + ",70\n",
        "Smoker,Cancer\nSmoker,Cancer\nNonSmoker,Healthy\nSmoker,Cancer\n",
        "Smoker,Cancer\nSmoker,Healthy\nNonSmoker,Cancer\n",
        PEOPLE + "7,,,\n",
        PEOPLE + "7b,f,66,171\n",
        PEOPLE + "\n7,f,66,\n",
        NAMED + "Gus,,\n",
        BARE + "\n66,171\n",
        WORDS + "*,*\n",
    ],
)
def test_records_that_resemble_such_rows_stay(records, text):
    assert cells(records(text)) == [line.split(",") for line in text.split()]


@pytest.mark.parametrize(
    "text",
    [WORDS + "x,Good\n", "Sex,Weight\nf,60\nm,80\nf,55\nx,71\n", WORDS.replace("f,Poor", "unknown,unknown")],
)
def test_a_value_with_no_state_is_left_to_matching(records, text):
    with pytest.raises(InputError, match="Values with no state"):
        records(text)
    assert len(records(text, unmatched="missing")) == text.count("\n") - 1


def clean_table(chance):
    makers = {
        "Id": lambda row: str(row + 1),
        "Code": lambda row: f"P{row}",
        "Site": lambda row: chance.choice(["North", "South", "St 4"]),
        "Visits": lambda row: str(chance.randrange(4)),
        "Sex": lambda row: chance.choice("fm"),
        "Height": lambda row: str(round(chance.gauss(172, 9))),
        "Remark": lambda row: chance.choice(["", "", "", "moved", "see 12"]),
    }
    makers = {name: make for name, make in makers.items() if chance.random() < 0.5}
    digits = chance.choice([None, 1, 2])
    makers["Weight"] = lambda row: str(round(chance.gauss(70, 12), digits))
    share, gap = chance.choice([0, 0, 0.05, 0.3]), chance.choice(["", "*", "NA"])
    rows = (
        [gap if chance.random() < share else make(row) for make in makers.values()]
        for row in range(chance.choice([6, 10, 30, 200]))
    )
    return [list(makers), *(row for row in rows if any(row))]


def test_clean_tables_lose_no_record_and_seldom_raise_a_question(tmp_path):
    chance, questions = random.Random(1), 0
    for _ in range(300):
        table = clean_table(chance)
        (tmp_path / "d.csv").write_text("\n".join(map(",".join, table)))
        try:
            assert len(bayescheck.match(MODEL, tmp_path / "d.csv").data) == len(table) - 1
        except ImportDoubt:
            questions += 1
    assert questions <= 1


def test_a_row_in_doubt_can_be_kept(records):
    assert len(records(BARE + "423.5,1038\n", keep_lines=8, accept_close=True, matching=CUTS)) == 7


CUTS = {"nodes": {"Weight": {"values": {"423.5": "heavy"}}, "Height": {"values": {"1038": "tall"}}}}


def test_a_file_of_words_with_no_header_is_refused(records):
    with pytest.raises(InputError, match="has no header"):
        records("f,Good\nm,Poor\nf,Poor\nm,Good\n", accept_close=True)


def test_no_row_of_a_frame_is_dropped_unasked_and_rows_keep_their_numbers():
    frame = pd.DataFrame({"Weight": [60, 80, 55.5, 90, 61, 346.5], "Height": [170, 180, 160, 185, 165, 860]})
    with pytest.raises(ImportDoubt, match=r"(?s)record 6 may hold totals.*skip_lines='6'"):
        bayescheck.loglik(MODEL, frame)
    data = bayescheck.match(MODEL, frame, skip_lines=[1, 6]).data
    assert (len(data), data.place(0)) == (4, "record 2")
    with pytest.raises(InputError, match="Skipping record 9 would change nothing in"):
        bayescheck.match(MODEL, frame, skip_lines=9)


def test_a_title_that_looks_like_a_header_is_found_out(records):
    with pytest.raises(InputError, match="--header-row 2"):
        records("Study,Heart\n" + WORDS)


def test_ranges_with_commas_between_spaces(records):
    assert cells(records("Age Sex\n1 (0,40] f\n2 (40,60] m\n3 (0,40] m\n"))[1] == ["1", "(0,40]", "f"]


def test_a_stray_quote_that_closes_in_another_column(records):
    with pytest.raises(ImportDoubt, match="--keep-lines 2-4"):
        records('A,Sex,B\nx,f,"a\ny,m,b\nz",f,c\nw,m,d\n')


def test_a_second_header_in_another_order_is_not_merely_skipped(records):
    with pytest.raises(InputError, match="line 5 names the columns again in another order"):
        records(HEAD + NORTH + "Id,Sex,Height,Weight\n4,m,185,90\n5,f,165,61\n")
