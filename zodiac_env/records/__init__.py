"""Played games as small text files that replay without the random generator."""

from zodiac_env.records.reading import load_record
from zodiac_env.records.record import Record
from zodiac_env.records.recording import Recorder

__all__ = ["Record", "Recorder", "load_record"]
