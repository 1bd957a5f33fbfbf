"""The write-up of `tune --search`: the options of a selective search, with the weights fixed."""

from reports.commands import UNKNOWN_START, command
from reports.document import Commands, Listing, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose import cost, evaluator, method
from reports.prose.strength import confirmation_table, tally
from reports.prose.wording import READING_ELO, capital, cite, count, elo

OPTIONS = {
    "probcut": "By how much a shallow search must miss the window for a deep one to be skipped.",
    "probcut_growth": "The share that each further ply adds to that margin.",
    "probcut_slope": "How fast that margin widens as the score gets further from zero.",
    "reductions": "How much less deeply the later moves of a position are searched.",
    "extensions": "Whether a forced move is searched a ply deeper.",
    "solver": "The number of moves left from which the search tries to solve the game.",
    "tablebase": "The use of a table of solved endgames.",
    "idle_damping": "The share of a score that has faded when the draw rule acts.",
}


def sections(run: Logged) -> list[Section | None]:
    evidence, limit = Evidence(run, run.weights, run), run.params["search"]
    matches = {each.against: each.match for each in run.result.confirmations}
    gain, strength = elo(matches["start"]), elo(matches["baseline"])
    effect = {1: "is stronger", 0: "was not shown to be stronger", -1: "is weaker"}
    summary = Paragraph(
        "This run tuned the options of a player's selective search, and left the weights of its "
        "evaluator as they were.",
        f"At {limit} the result {effect[gain.sign]} than the player as it came, at {gain}.",
        f"It {effect[strength.sign]} than the baseline, at {strength}.",
        f"The baseline {evaluator.baseline(run.game)}.",
        READING_ELO,
    )
    return [
        Section("Summary", summary),
        _options(run),
        Section(
            "How the options were found",
            Paragraph(
                f"{capital(method.tuner(run))} tuned them over {count(run.result.games, 'game')} "
                f"at {limit} ({cite(run)}).",
                *method.course_of(run, "the first options"),
            ),
        ),
        Section(
            "Measured strength",
            Paragraph(
                "These matches used openings that played no part in tuning, with both colours.",
                f"Against the player as it came, the result {tally(matches['start'])}.",
                f"Against the baseline it {tally(matches['baseline'])}.",
            ),
            confirmation_table(run.result.confirmations),
        ),
        evaluator.computation(evidence),
        cost.cost_and_prediction(evidence),
    ]


def reproduction(run: Logged) -> list[Paragraph | Commands]:
    options: dict[str, object] = {
        key: run.params.get(key) for key in ("sampler", "seed", "minutes")
    }
    for limit in run.params["search"].split(" and "):
        amount, unit, *_ = limit.replace(",", "").split()
        options["nodes" if unit == "nodes" else "time"] = amount
    options |= {"games": run.tags.get("budget"), "confirm_games": run.result.validation.games}
    return [
        Paragraph(
            f"The file {UNKNOWN_START} stands for the player that the run began with. Only a run "
            "that is limited by nodes and games repeats exactly."
        ),
        Commands([command(run, "tune", "--search", start=UNKNOWN_START, **options, name=run.name)]),
    ]


def _options(run: Logged) -> Section:
    rows = [
        [each.name, f"{each.start:g}", f"{each.value:g}", OPTIONS.get(each.name, "")]
        for each in run.result.parameters
    ]
    return Section(
        "The search's options",
        Paragraph(
            "A selective search spends less time on lines that look hopeless, so as to see further "
            "along the others, and may overlook something. The options apply under a limit of "
            "time or nodes: a search to a given depth stays exact."
        ),
        Listing(
            *(
                f"{name} ({now if first == now else f'{first} at first, now {now}'}): {meaning}"
                for name, first, now, meaning in rows
            )
        ),
        Table("The options that are on.", ["Option", "At first", "Now", "Meaning"], rows),
    )
