"""The sections for whoever signs: what each level of spending buys, the ranking, and the case for each step."""

from collections.abc import Iterator

from coverage_plan.plan import FrontierPoint, JobConfiguration, Plan, RankedOffer, Step, TrialScore
from coverage_plan.report.blocks import (
    Block,
    Bullets,
    Code,
    Column,
    Row,
    Section,
    Subsections,
    Table,
    introduced,
    section,
    without_empty_columns,
)
from coverage_plan.report.decision import saturation
from coverage_plan.report.wording import (
    aside,
    count,
    gap_cautions,
    money,
    monthly,
    price_cautions,
    some,
    step_title,
    value_text,
)


def frontier(plan: Plan) -> Section:
    points = plan.frontier if any(point.offers for point in plan.frontier) else ()
    weighted = any(point.value not in (0, point.unlocks) for point in points)
    rows = [
        Row(
            [
                aside(point_offers(point), "this plan" if point.chosen else ""),
                money(point.monthly_cost, plan.summary.currency),
                f"{point.unlocks:,}",
                f"{point.value:,.1f}".removesuffix(".0") if weighted else "",
            ],
            cautions=point_cautions(point),
        )
        for point in points
    ]
    columns = [Column("Best choice"), *_numbers("A month", "Tests added", "Weighted")]
    table = without_empty_columns(Table(columns, rows, top=12))
    return section("What each level of spending buys", saturation(plan), table)


def point_offers(point: FrontierPoint) -> str:
    return ", ".join(point.offers) or "No new hardware"


def point_cautions(point: FrontierPoint) -> list[str]:
    return [*price_cautions(*point.price_caveats), *gap_cautions(point.gap)]


def ranking(plan: Plan) -> Section:
    useful = [offer for offer in plan.ranking if offer.unlocks or offer.maybe or offer.hidden_estimate]
    columns = [Column("Offer"), Column("Hardware"), *_numbers("Sure", "Maybe", "Hidden", "A month", "Per test")]
    rows = [_offer_row(offer, plan.summary.currency) for offer in useful]
    idle = len(plan.ranking) - len(useful)
    return section(
        "Each offer on its own",
        *introduced(
            "Tests that one machine would add to today's fleet, beyond what changes alone unlock.",
            without_empty_columns(Table(columns, rows, top=8)),
        ),
        f"{count(idle, 'other offer' if useful else 'offer')} would add no test." if idle else "",
    )


def _offer_row(offer: RankedOffer, currency: str) -> Row:
    cautions = price_cautions(offer.price_caveat)
    if offer.unconfirmed:
        cautions.append(f"Unconfirmed: {', '.join(offer.unconfirmed)}")
    if offer.not_for_sale:
        cautions.append(f"Never chosen: {offer.not_for_sale}")
    cells = [
        offer.offer,
        offer.hardware,
        f"{len(offer.unlocks):,}",
        f"{len(offer.maybe):,}" if offer.maybe else "",
        f"~{offer.hidden_estimate:,}" if offer.hidden_estimate else "",
        money(offer.monthly_cost, currency),
        money(offer.cost_per_test, currency) if offer.unlocks else "",
    ]
    return Row(cells, ["Measured in a trial"] if offer.measured else [], ["; ".join(cautions)] if cautions else [])


def prices(plan: Plan) -> Section:
    rows = [
        Row(
            [offer.offer, offer.cost_working, offer.price_date, money(offer.monthly_cost, plan.summary.currency)],
            cautions=price_cautions(offer.price_caveat),
        )
        for offer in plan.ranking
    ]
    columns = [Column("Offer"), Column("Working"), Column("Price date"), Column("A month", "number")]
    return section("Prices and their dates", without_empty_columns(Table(columns, rows, top=8)))


def steps(plan: Plan) -> Section:
    details = [
        section(f"{number}. {step_title(step)}", *_step_blocks(step, plan.summary.currency))
        for number, step in enumerate(plan.steps, 1)
    ]
    return section("The steps in detail", Subsections([one for one in details if one.blocks], top=20))


def _step_blocks(step: Step, currency: str) -> Iterator[Block]:
    facts = list(_purchase_facts(step, currency)) if step.kind == "offer" else []
    yield Bullets([*facts, *map(_job_line, step.jobs)], top=len(facts) + 4)
    if trial := step.trial:
        price = "price unknown" if trial.price is None else aside(money(trial.price, currency), step.price_caveat)
        yield f"A one-hour trial, {price}: {trial.why}"
        yield Code("\n".join(trial.commands))


def _purchase_facts(step: Step, currency: str) -> Iterator[str]:
    cost = monthly(step.monthly_cost, currency, [step.price_caveat])
    yield f"Cost: {cost}. Working: {step.cost_working}" if step.cost_working else f"Cost: {cost}."
    if step.break_even:
        yield f"Rent or own: {step.break_even}"
    yield f"Leaving it out would lose {count(step.lost_without)}."
    if other := step.runner_up:
        cost = monthly(other.monthly_cost, currency, [other.price_caveat])
        yield f"Runner-up: {other.offer}, {count(other.unlocks)} for {cost}."


def _job_line(job: JobConfiguration) -> str:
    setup = job.setup or ", ".join(f"{name}: {value_text(value)}" for name, value in sorted(job.changes.items()))
    action = "New job" if job.new_job else "Edit the job"
    return f"{action} on {job.machine}, for {count(len(job.tests))}: {setup or 'as the machine comes'}"


def trials(plan: Plan) -> Section:
    columns = [Column("Offer"), *_numbers("Forecast", "Ran", "Precision", "Recall", "Not tried")]
    return section(
        "Trials against their forecasts",
        *introduced(
            "Precision is the share of the forecast that ran. Recall is the share of what ran that was forecast.",
            Table(columns, [_trial_row(trial) for trial in plan.trials]),
        ),
    )


def _trial_row(trial: TrialScore) -> Row:
    shares = ["unknown" if share is None else f"{share:.0%}" for share in (trial.precision, trial.recall)]
    surprises = {"Forecast, but did not run": trial.wrongly_forecast, "Ran unforeseen": trial.unforeseen}
    notes = [f"{label}: {some(tests)}" for label, tests in surprises.items() if tests]
    if trial.hidden_estimate or trial.hidden_ran:
        notes.append(f"Hidden tests: about {trial.hidden_estimate:,} estimated, {trial.hidden_ran:,} ran")
    return Row([trial.offer, f"{trial.forecast:,}", f"{trial.ran:,}", *shares, f"{trial.not_tried:,}"], notes)


def _numbers(*titles: str) -> list[Column]:
    return [Column(title, "number") for title in titles]
