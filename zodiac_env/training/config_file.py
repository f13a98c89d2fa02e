"""Reads a training config's TOML file, and settings as people type them."""

import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from zodiac_env.agents.loading import names_code
from zodiac_env.migrations.runs import config_settings
from zodiac_env.registry import typed_options
from zodiac_env.support import checks
from zodiac_env.support.archive import check_version
from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, read_text
from zodiac_env.training.references import CODE_SETTINGS

FORMAT_VERSION = 2


def nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With each key such as `options.max_turns` moved into `options`."""
    own = {str(k): v for k, v in settings.items() if not str(k).startswith("options.")}
    dotted = {str(k).removeprefix("options."): v for k, v in settings.items() if str(k) not in own}
    if dotted and isinstance(options := own.get("options") or {}, Mapping):
        own["options"] = {**options, **typed_options(dotted)}
    return own


def read_settings(path: PathLike, overridden: Collection[str] = ()) -> dict[str, Any]:
    """A config file's settings, with keys in any letter case.

    A file may not choose code to run, so it can name a `module:name` only under a key that the
    caller overrides or will not use.
    """
    text = read_text(path, "config")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"config {path} is not valid TOML: {error}") from None
    if not table:
        raise ParseError(f"config {path} has no settings")
    settings = {key.lower(): value for key, value in table.items()}
    if len(settings) < len(table):
        raise ParseError(f"config {path} gives a key twice, in different letter case")
    version = settings.pop("format_version", FORMAT_VERSION)
    check_version(f"config {path} has", version, FORMAT_VERSION)
    if isinstance(settings.get("options"), dict):
        settings["options"] = typed_options(settings["options"])
    for key, name in named_code(settings):
        if key not in overridden:
            raise ParseError(
                f"config {path} names the code {checks.shown(name)}, which only you may ask "
                f"to run: give `{key}` on the command line or from Python"
            )
    return config_settings(settings, version)


def named_code(settings: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each `module:name` in settings that are not yet checked, with its key."""
    found = []
    for key in CODE_SETTINGS:
        value = settings.get(key)
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and text:
                parts = (text, *text.split(","))
                if key == "network" or any(map(names_code, parts)):
                    found.append((key, text))
    return found
