"""Game records, scenes, reviews, and the games that `zodiac serve` keeps."""

import pkgutil
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath
from typing import Any

Data = dict[str, Any]


def _record(data: Data) -> Data:
    """It held its text, and played that again for each use."""
    (_, start), *entries = data["entries"]
    begin = pkgutil.resolve_name("zodiac_env.records.replay:Replay")
    replay = begin(data["game"], data["players"], start, 0)
    for seat, text in entries:
        replay.follow(seat, text)
    return vars(replay.record())


def _review(data: Data) -> Data:
    lists = {key: [item._asdict() for item in data[key]] for key in ("steps", "lost")}
    return data | lists | {"blameless": [], "search_settings": {}}


def _review_2(data: Data) -> Data:
    """A step did not name its player."""
    steps = [step | {"player": data["players"][step["seat"]]} for step in data["steps"]]
    return data | {"steps": steps}


def kept_game(stored: Data, offered: Collection[str]) -> Data:
    if stored["format"] < 2:
        _name_agents(stored, offered)
    if stored["format"] < 3:
        _tell_result(stored)
    return stored


def _tell_result(stored: Data) -> None:
    """Up to version 2 a resignation stood beside the record, and `about` had no signs or result."""
    if (resigned := stored["resigned"]) is not None:
        parse = pkgutil.resolve_name("zodiac_env.records.reading:parse_record")
        stored["record"] = replace(
            parse(stored["record"], reads_files=False), resigned=resigned
        ).to_text()
    signs = re.search(r"^position: .*?\bsigns=(\S+)", stored["record"], re.MULTILINE)
    status, winners = re.findall(
        r"^result: (\w+)(?: winners=(\S+))?", stored["record"], re.MULTILINE
    )[-1]
    stored |= {"paused": False, "handicap": ""}
    stored["about"] |= {
        "signs": signs[1].split(",") if signs else [],
        "status": status,
        "winners": [int(seat) for seat in re.findall("[0-9]", winners)],
        "resigned": resigned,
    }


def _name_agents(stored: Data, offered: Collection[str]) -> None:
    """Version 1 named an agent without its folders. A name that fits several stays as it is."""

    def spec(name: str | None) -> str | None:
        fitting = [spec for spec in offered if PurePath(spec).name == name]
        return fitting[0] if len(fitting) == 1 else name

    stored["agents"] = list(map(spec, stored["agents"]))
    for seat in stored["setup"]["seats"] if stored["setup"] else ():
        seat["agent"] = spec(seat["agent"])


KINDS = {
    "record": "zodiac_env.records.record:Record",
    "recorder": "zodiac_env.records.recording:Recorder",
    "scene": "zodiac_env.rendering.scene:Scene",
    "review": "zodiac_env.play.review:Review",
}
UPGRADES: dict[str, Any] = {"record": [_record], "review": [_review, _review_2]}
MOVED = {
    "zodiac_env.records.entries:Entry": "zodiac_env.records.record:Entry",
    "zodiac_env.records.entries:Result": "zodiac_env.records.record:Result",
}
