"""The write-up of a searching sweep."""

from functools import partial

from evolve.fit.lessons import RESULTS
from experiments.studies.plots import WIDTH, parallel_coordinates
from reports.document import Aside, Figure, Paragraph, Section, Table
from reports.logged import Logged
from reports.prose.evaluator import baseline
from reports.prose.sweep_effects import headline, what_mattered
from reports.prose.wording import READING_ELO, count, elo, game_name, join

INCHES_AN_AXIS = 0.75  # so that their labels do not meet


def sections(run: Logged) -> list[Section | None]:
    survey = run.table["survey"]
    return [
        _summary(run),
        what_mattered(
            run,
            f"The effects come from {count(survey['fits'], 'further fit')} that had no part in the "
            "choice. Each had settings dealt at random and its own games to learn from, and "
            f"played {survey['games']:,} games against an opponent and on openings of its own.",
        ),
        _method(run),
        _finalists(run),
    ]


def _summary(run: Logged) -> Section:
    winner = run.rows[0]
    return Section(
        "Summary",
        Paragraph(
            f"This sweep searched for an evaluator for {game_name(run.game)}, in "
            f"{count(len(run.table['trials']), 'trial')}.",
            f"On fresh games at depth {run.number('match_depth')}, the winner stands at "
            f"{elo(winner)} against the baseline{elo(winner).caveat}.",
            headline(run),
            READING_ELO,
        ),
        Paragraph(
            f"The winner has {count(winner['phases'], 'phase')} and "
            f"{count(len(winner['features']), 'feature')}: {join(winner['features'], 12)}.",
            "A phase is a part of the game with weights of its own.",
            "It learnt from the results of games alone."
            if winner["teacher"] == RESULTS
            else "It learnt from the scores of plytune's champion, and owes part of its strength "
            "to that teacher.",
            Aside(f"The baseline {baseline(run.game)}."),
        ),
    )


def _method(run: Logged) -> Section:
    trials = run.table["trials"]
    pruned = sum(trial["is_pruned"] for trial in trials)
    width = max(WIDTH, INCHES_AN_AXIS * len(trials[0]["settings"]))
    return Section(
        "How the search went",
        Paragraph(
            "Optuna chose each trial's settings. A trial fitted a linear evaluator to the "
            f"positions of {run.budget:,} games, and played a short match against "
            f"{run.table['against']}, on the same openings as every other trial.",
            f"Trials that fell behind were stopped early, which happened to {pruned:,}.",
            "The best trial is partly a lucky one, so the finalists raced again on new games.",
            "The one that won was then trained further, which accounts for its gap to the first "
            "finalist."
            if any(row["name"] == "finalist 1" for row in run.rows)
            else None,
        ),
        Figure(
            "trials",
            "Each line is a trial. Their ratings steered the search, so they are no evidence.",
            partial(parallel_coordinates, trials, width, run.rows[0]["trial"]),
        )
        if trials[1:]
        else None,
    )


def _finalists(run: Logged) -> Section:
    return Section(
        "The finalists",
        Paragraph(
            f"The winner, the finalists and the baseline played a league of "
            f"{run.table['confirmation_games']:,} games, on openings that played no part in any "
            "choice. These intervals are for those very weights: another seed would give others."
        ),
        Table(
            "The finalists are in the order of their race.",
            ["Evaluator", "Features", "Phases", "Against baseline", "Against the winner"],
            [
                [
                    row["name"],
                    *map(str, (len(row["features"]), row["phases"])),
                    elo(row).cell,
                    elo(row, "gap").cell if number else "",
                ]
                for number, row in enumerate(run.rows)
            ],
        ),
    )
