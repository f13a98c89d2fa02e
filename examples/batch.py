"""Thousands of games at once: how often each sign wins Zodiac Clash when all play at random."""

import numpy as np

import zodiac_env

batch = zodiac_env.make_batch("clash", 8192, seed=0)  # every game draws its own two signs
results = np.zeros((len(batch), batch.players))
while not batch.done.all():
    # A policy would read batch.observe() and batch.action_mask() here.
    batch.step(batch.random_actions())  # finished games ignore their actions
    results += batch.rewards

for index, sign in enumerate(zodiac_env.SIGNS):
    own = results[batch.signs == index]
    print(f"{sign:12} wins {np.mean(own > 0):5.1%} and loses {np.mean(own < 0):5.1%} of {len(own)}")
