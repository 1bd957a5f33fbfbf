"""What mattered in a sweep, for its write-up."""

from functools import partial

from experiments.studies.sweep_effects import Answer
from reports import plots
from reports.document import Figure, Paragraph, Section, Table
from reports.logged import Logged
from reports.prose.wording import agree, brief, elo, join, quoted


def answer_of(run: Logged) -> Answer:
    return Answer(run.table.get("effects", []), run.table.get("interactions", []))


def headline(run: Logged) -> str | None:
    if not (answer := answer_of(run)).effects:
        return None
    if not answer.mattered:
        return "No setting made a measurable difference by itself."
    largest = answer.mattered[0]
    return f"The largest effect was that of {quoted(largest['name'])}, at {elo(largest)}."


def what_mattered(run: Logged, *method: str) -> Section | None:
    answer = answer_of(run)
    if not answer.effects:
        return None
    clear = [f"{quoted(row['name'])} at {elo(row)}" for row in answer.mattered]
    pairs = [
        f"{' and '.join(row['about'])} interact: {quoted(row['name'])} is worth {elo(row)} beyond "
        "the sum of the two changes."
        for row in answer.interactions
    ]
    return Section(
        "What mattered",
        Paragraph(
            f"The {agree(clear, 'one clear effect was', 'clear effects were')} {join(clear, 8)}."
            if clear
            else None,
            *(f"The settings {pair}" for pair in pairs[:3]),
            f"No measurable difference came from {join(answer.idle, 12, 'or')}, which does not "
            "rule out an effect as large as the ends of its interval."
            if answer.idle
            else None,
        ),
        Paragraph(
            *method,
            "An effect is an average over the other settings, found by regression. Its interval "
            "allows for the luck of tuning as well as that of the games, and is widened so that "
            "all the intervals hold together 95% of the time.",
        ),
        Figure(
            "effects",
            "What each setting is worth.",
            partial(plots.elo_bars, answer.effects, "The effects", "Elo gained"),
        ),
        Table(
            "Every effect, and the interactions that were found.",
            ["Setting", "Elo", "Verdict"],
            [
                *([brief(row["name"]), elo(row).cell, row["verdict"]] for row in answer.effects),
                *([row["name"], elo(row).cell, "they interact"] for row in answer.interactions),
            ],
        ),
    )
