"""The engine's Python face: orders, tiers, the war set, wars, views and replays."""
