"""Measure what each building and verb is worth to the expert, and what mindless play scores.

python baselines/ablations.py
"""
