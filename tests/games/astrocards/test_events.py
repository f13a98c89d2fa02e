import numpy as np
import pytest

from zodiac_env import make_batch


@pytest.mark.parametrize(
    "options",
    [
        {"players": 6, "clockwise": False},
        {
            "signs": ["leo", "virgo", "leo"],
            "rounds": 2,
            "subtract_leftovers": True,
            "score_openings": True,
        },
    ],
)
def test_the_events_account_for_every_indicator_and_every_proved_void(options):
    batch, kinds = make_batch("astrocards", 4, seed=0, **options), set()
    while not batch.done.all():
        earlier, actions = batch.raw.copy(), batch.random_actions()
        batch.step(actions)
        for before, action, after in zip(earlier, actions.tolist(), batch.raw, strict=True):
            if before["done"]:
                continue
            events = batch.game.events(before, action, after)
            kinds |= {event.text.split(":")[0][:6] for event in events}
            if before["round"] == after["round"]:
                spent = np.flatnonzero(before["indicators"] - after["indicators"]) // 4
                assert [e.seat for e in events if e.text.startswith("claims")] == spent.tolist()
                skipped = {event.seat for event in events if "skipped" in event.text}
                assert set(np.flatnonzero(before["voids"] != after["voids"])) <= skipped
            assert all(event.points < 0 for event in events if "left with" in event.text)
    assert len(kinds) == 2 + options.get("subtract_leftovers", False)


def test_a_card_may_be_named():
    batch = make_batch("astrocards", 1, players=2)
    batch.reset(options={"position": "hands=Tau4,Leo2,ecliptic/Leo1,ecliptic"})
    assert batch.string_to_action("Add  ALDEBARAN") == batch.string_to_action("add Tau4")
