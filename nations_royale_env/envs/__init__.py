"""The Gymnasium and PettingZoo classes."""
