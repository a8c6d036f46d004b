"""From a view to a picture, and from a replay to a video or a page for the browser."""
