"""Game records, scenes, reviews, and the games that `zodiac serve` keeps."""

import pkgutil
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

Data = dict[str, Any]


def _record(data: Data) -> Data:
    """It held its text, and played that again for each use."""
    (_, start), *entries = data["entries"]
    replay = pkgutil.resolve_name("zodiac_env.records.replay:Replay")(data["game"], start, 0)
    for seat, text in entries:
        replay.follow(seat, text)
    return vars(replay.record(data["players"]))


def _review(data: Data) -> Data:
    lists = {key: [item._asdict() for item in data[key]] for key in ("steps", "lost")}
    return data | lists | {"blameless": [], "search_settings": {}}


def kept_game(stored: Data, offered: Collection[str]) -> Data:
    """Version 1 named an agent without its folders. A name that fits several stays as it is."""

    def spec(name: str | None) -> str | None:
        fitting = [spec for spec in offered if PurePath(spec).name == name]
        return fitting[0] if len(fitting) == 1 else name

    if stored["format"] == 1:
        stored["agents"] = list(map(spec, stored["agents"]))
        for seat in stored["setup"]["seats"] if stored["setup"] else ():
            seat["agent"] = spec(seat["agent"])
    return stored


KINDS = {
    "record": "zodiac_env.records.record:Record",
    "recorder": "zodiac_env.records.recording:Recorder",
    "scene": "zodiac_env.rendering.scene:Scene",
    "review": "zodiac_env.play.review:Review",
}
UPGRADES: dict[str, Any] = {"record": [_record], "review": [_review]}
MOVED = {
    "zodiac_env.records.entries:Entry": "zodiac_env.records.record:Entry",
    "zodiac_env.records.entries:Result": "zodiac_env.records.record:Result",
}
