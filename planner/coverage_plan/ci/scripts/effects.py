"""What a script that was worked out does to the job that runs it."""

from collections.abc import Callable

from coverage_plan.ci.checkout import is_within
from coverage_plan.ci.model import EVERYTHING, Unfollowed
from coverage_plan.ci.scripts.reading import Reading
from coverage_plan.ci.tools.mentions import tests_in_text
from coverage_plan.ci.tools.python_runners import may_run_tests
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap


def carry_out(command: Command, reading: Reading, is_runner: bool, estimate: Callable[[], None]) -> Output:
    """`estimate` goes by what the script names. It is asked where some of the tests that it starts are not known."""
    trace, doubts = command.trace, list[Unfollowed]()
    trace.files_read |= dict.fromkeys(reading.files_read)
    for name, written in reading.written.items() if reading.is_whole else ():  # first, since a command may read it
        trace.workspace.write(name, written, name in reading.appended)
    # Where it is estimated anyway, that covers the copies of itself that it starts.
    started = (each for each in reading.started if reading.is_whole or command.words[0] not in each.words[1:3])
    starts_tests = [_follow(each, doubts) for each in started if each.words]
    texts = (*reading.printed, *(text for each in reading.written.values() for text in each))
    listed = frozenset(() if True in starts_tests else tests_in_text(command, "\n".join(texts)))
    names_tests = True in starts_tests or bool(listed)
    if is_runner and listed:
        trace.tests_printed[command.where] = listed | trace.tests_printed.get(command.where, frozenset())
    is_settled = reading.is_whole and None not in starts_tests
    handed_over = reading.handed_over
    if is_settled and not handed_over and (names_tests or not reading.may_start_more):
        trace.scripts.lists_understood.update(reading.files_read)
        return Output(reading.printed)
    with trace.on_trial() as estimated:
        estimate()
    scope = {path for each in estimated.unfollowed for path in each.may_select}
    if is_settled and handed_over:  # both are upper bounds
        pairs = [(one, other) for one in handed_over for other in scope or EVERYTHING]
        shared = {max(pair, key=len) for pair in pairs if is_within(max(pair, key=len), min(pair, key=len))}
        command.cannot_follow("it hands tests to code that is not read", shared)
        return Output(reading.printed)
    trace.found.add(estimated)
    if not scope:
        trace.found.unfollowed |= dict.fromkeys(doubts)
        if handed_over:
            command.cannot_follow("it hands tests to code that is not read", handed_over)
    return Output((gap("output"),))


def _follow(started: Command, doubts: list[Unfollowed]) -> bool | None:
    """Whether it runs tests. None if that rests on an unknown part of it, which is added to the `doubts`."""
    trace, script = started.trace, started.words[2] if started.words[:2] == ("sh", "-c") else None
    with trace.on_trial() as found:
        started.run(started.words)
    is_open = any(map(has_gap, (*started.words, started.cwd, started.stdin or ""))) and may_run_tests(
        started.words, script
    )
    if is_open and (not found.commands or any(each.may_select for each in found.unfollowed)):
        doubts += found.unfollowed
        return None
    trace.found.add(found)
    return found.says_something
