"""The game in words: the manual, the board as text, and replies read back into orders."""
