"""What `evaluate` returns: the standings, and the ways to show and save them."""

from zodiac_env.evaluation.reports.matches import print_evaluation, write_evaluation_html
from zodiac_env.evaluation.reports.sheets import write_csv
from zodiac_env.evaluation.totals import Match, Standings, Totals
from zodiac_env.support.files import PathLike, check_unused

__all__ = ["Evaluation", "Match", "Totals"]  # which stored pickles name here


class Evaluation(Standings):
    def show(self, details: bool = False) -> None:
        """Print the tables of `zodiac evaluate`. `details` adds those by seat and by sign."""
        print_evaluation(self, details)

    def save_csv(self, path: PathLike, overwrite: bool = False) -> None:
        """A row for each game."""
        check_unused(path, overwrite)
        blanks = {"signs": [None] * self.game.players, "points": [None] * self.game.players}
        rows = (row for match in self.matches for row in match.rows())
        filled = ({**row, **{k: row[k] or blank for k, blank in blanks.items()}} for row in rows)
        write_csv(path, (row | {"partial": True} for row in filled) if self.partial else filled)

    def save_html(self, path: PathLike, overwrite: bool = False) -> None:
        """One self-contained report, with plots."""
        check_unused(path, overwrite)
        write_evaluation_html(self, path)
