import pytest

from zodiac_env.support.progress import progress_bar, status_bar


@pytest.mark.parametrize("shown", [True, False])
def test_bars_write_only_to_stderr_and_keep_text_as_it_is(capsys, shown):
    with status_bar(0.25, shown) as bar:
        bar.update(0.5, "[/leo] scores")
        bar.say("[bold]going on")
    with progress_bar(8, shown) as advance:
        advance(3)
    out, err = capsys.readouterr()
    assert not out and bool(err) == shown
    assert all((part in err) == shown for part in ("50%", "[/leo] scores", "[bold]going on", "3/8"))
