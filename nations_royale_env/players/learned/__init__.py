"""The trained player. It reads the tensor observation, the border graph and the moves mask.

`inputs` turns observations into a network's inputs, `network` turns those into tables of logits,
and `moves` draws a decision's moves from the tables. baselines/ppo.py trains on the same steps.
"""
