"""Importing this registers `zodiac_clash` and `zodiac_astrocards` with OpenSpiel."""

from zodiac_env.envs.openspiel import register_all

register_all()
