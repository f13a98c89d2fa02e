"""Scenes for tests, on the back end that needs no compiling."""

import numpy as np

from zodiac_env import make_batch
from zodiac_env.rendering import scene_of


def scene_after(game, start, *actions, seat=None, names=(), **options):
    """`start` is reset's options. An action is its text, or None for a random one."""
    batch = make_batch(game, 1, 0, "numpy", **options)
    batch.reset(seed=0, options=start)
    scene = scene_of(batch, 0, seat, names=names)
    for words in actions:
        action = batch.random_actions()[0] if words is None else batch.string_to_action(words)
        batch.step([action])
        scene = scene_of(batch, 0, seat, scene, action, names)
    return scene


def inside(picture, box):
    return picture[box.top : box.bottom, box.left : box.right]


def grey(picture):
    return picture @ np.array([0.299, 0.587, 0.114])


def assert_apart_and_within(boxes, picture):
    covered = np.zeros(picture.shape[:2], np.int8)
    for box in boxes:
        assert min(box) >= 0
        assert inside(covered, box).shape == (box.height, box.width)
        inside(covered, box)[:] += 1
    assert covered.max() == 1
