"""From a folder of match logs to heuristics, a judge's verdicts, ratings and meta-analyses.

Start at `analyst.analyze`. The logs and the files under `verdicts/` are the record; `arena.db` is
worked out from them, and can be deleted at any time.
"""
