"""`zodiac replay`: step through a recorded game, or make a page or a GIF of it."""

import dataclasses
import sys
from pathlib import Path
from typing import Annotated

import typer

from zodiac_env.agents.loading import load_agent
from zodiac_env.cli.options import AsJson, Force
from zodiac_env.cli.output import check_outputs, print_json, stdout_kept_for_results
from zodiac_env.play.review import review
from zodiac_env.play.review_text import explained, for_page
from zodiac_env.play.watching import Viewing, step_in_terminal, write_gif
from zodiac_env.records import load_record
from zodiac_env.rendering.film import page
from zodiac_env.rendering.scene import check_drawn, pictured
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import write_text

DEFAULT_PAUSE = 700


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORD", help="A saved game.")],
    agent: Annotated[
        str | None,
        typer.Option(help="Show this agent's choice, or a policy's probabilities and value."),
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat could see.")] = None,
    first: Annotated[
        int, typer.Option("--from", metavar="N", help="Start after N actions; -N: the last N.")
    ] = 0,
    last: Annotated[int | None, typer.Option("--to", metavar="N", help="Stop after N.")] = None,
    window: Annotated[bool, typer.Option("--window", help="Step through in a browser.")] = False,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a GIF.")] = None,
    width: Annotated[int | None, typer.Option(help="Of the GIF, in pixels.")] = None,
    pause: Annotated[
        int | None,
        typer.Option(help=f"Milliseconds a position in the GIF. Default {DEFAULT_PAUSE}."),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write a page that needs no server, with --agent's review."
        ),
    ] = None,
    edition: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The game's edition, for its pictures.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Step through a recorded game, or write it as a page or a GIF. Piped, it prints all."""
    if window + as_json + (gif is not None) + (html is not None) > 1:
        raise OptionError("give only one of --window, --gif, --html and --json")
    if gif is None and (width, pause) != (None, None):
        raise OptionError("--width and --pause need --gif")
    if gif is not None and gif.suffix.lower() != ".gif":
        raise OptionError(f"--gif needs a name that ends in .gif, not {gif}")
    check_outputs({"--gif": gif, "--html": html}, force)
    record = load_record(file)
    if edition is not None:
        if record.game.edition is None:
            raise OptionError(f"the game in {file} has no cards, so it takes no --edition")
        record = dataclasses.replace(record, game=pictured(record.game, edition))
        if not record.game.edition.pictures:
            typer.echo(f"warning: {edition} has no picture for a card of this game", err=True)
    if window or gif or html:
        check_drawn(record.game)
    total = len(record.actions)
    first = whole_number("--from", max(0, total + first) if first < 0 else first, 0, total)
    numbers = range(first, 1 + whole_number("--to", total if last is None else last, first, total))
    if seat is not None:
        whole_number("--seat", seat, 0, record.game.players - 1)
    with stdout_kept_for_results():
        adviser = None if agent is None else load_agent(agent)
    if adviser:
        adviser.check(record.game)
    viewing = Viewing(record, seat, adviser)

    if as_json:
        with stdout_kept_for_results():
            report = viewing.report(numbers)
        print_json(report)
    elif window:
        from zodiac_env.play.web.server import Server

        Server().open_page(_page(viewing, numbers))
    elif html is not None:
        write_text(html, _page(viewing, numbers))
        print(f"Wrote {html}")
    elif gif is not None:
        pause = whole_number("--pause", DEFAULT_PAUSE if pause is None else pause, 20, 60_000)
        write_gif(viewing, numbers, gif, pause, width)
        print(f"Wrote {gif}")
    elif sys.stdin.isatty() and sys.stdout.isatty():
        step_in_terminal(viewing, numbers)
    else:
        for number in numbers:
            print(viewing.page(number))


def _page(viewing: Viewing, numbers: range) -> str:
    history, seat = viewing.history, viewing.seat
    if viewing.agent is None:
        return page(history, seat, numbers)
    reviewed = review(viewing.record, viewing.agent, progress=True)
    is_private = history.game.hides_information and seat is not None  # the others' steps, that is
    shown = [
        it for it in reviewed.steps[numbers[0] : numbers[-1]] if it.seat == seat or not is_private
    ]
    return page(history, seat, numbers, for_page(reviewed, history, explained(history, shown)))
