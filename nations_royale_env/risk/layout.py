"""Where things lie in our drawing of the board: a disc per territory, on rough continents."""

import numpy as np

from nations_royale_env.risk.board import BORDERS, TERRITORIES

Point = tuple[float, float]

WIDTH, HEIGHT = 1200, 700
RADIUS = 17

_CENTRE_OF: dict[str, Point] = {
    "Alaska": (68, 110),
    "Northwest Territory": (195, 95),
    "Greenland": (385, 65),
    "Alberta": (140, 180),
    "Ontario": (245, 180),
    "Quebec": (345, 180),
    "Western United States": (140, 262),
    "Eastern United States": (290, 268),
    "Central America": (205, 345),
    "Venezuela": (280, 425),
    "Peru": (255, 510),
    "Brazil": (365, 495),
    "Argentina": (300, 600),
    "Iceland": (500, 125),
    "Scandinavia": (605, 105),
    "Great Britain": (485, 205),
    "Northern Europe": (590, 205),
    "Ukraine": (690, 180),
    "Western Europe": (500, 295),
    "Southern Europe": (610, 285),
    "North Africa": (515, 425),
    "Egypt": (625, 400),
    "East Africa": (675, 485),
    "Congo": (585, 520),
    "South Africa": (610, 605),
    "Madagascar": (715, 600),
    "Ural": (800, 150),
    "Siberia": (885, 105),
    "Yakutsk": (990, 72),
    "Kamchatka": (1120, 110),
    "Irkutsk": (985, 160),
    "Mongolia": (1010, 250),
    "Japan": (1125, 245),
    "Afghanistan": (800, 260),
    "China": (920, 305),
    "Middle East": (745, 360),
    "India": (850, 395),
    "Siam": (960, 400),
    "Indonesia": (965, 520),
    "New Guinea": (1095, 500),
    "Western Australia": (1000, 610),
    "Eastern Australia": (1120, 600),
}
CENTRES = [_CENTRE_OF[name] for name in TERRITORIES]

# For each continent: where its name goes, and the corners of its coast.
_COASTS: dict[str, tuple[Point, str]] = {
    "North America": (
        (85, 385),
        "20,70 130,50 290,55 345,15 455,25 430,110 385,135 400,220 375,305 280,320 265,392 "
        "150,388 135,320 55,300 85,175 15,160",
    ),
    "South America": (
        (140, 470),
        "235,395 320,388 425,460 415,535 360,590 325,685 255,660 205,480",
    ),
    "Europe": (
        (590, 42),
        "465,90 560,85 590,55 670,75 745,130 742,230 690,270 665,335 540,325 445,350 440,250 "
        "432,185",
    ),
    "Africa": (
        (470, 570),
        "480,380 580,372 670,358 690,420 745,465 720,525 775,565 760,655 670,640 635,680 "
        "555,655 535,500 450,465",
    ),
    "Asia": (
        (790, 55),
        "760,110 860,60 985,25 1180,60 1175,170 1170,295 1040,310 1000,345 1005,455 915,435 "
        "850,470 795,415 705,410 690,325 755,270",
    ),
    "Australia": (
        (865, 600),
        "915,485 1020,485 1090,455 1165,480 1160,550 1195,620 1140,680 1050,660 935,665 945,580 "
        "910,555",
    ),
}


def _rounded(corners: str) -> list[Point]:
    """Cut every corner, three times over (Chaikin's method)."""
    points = np.array([corner.split(",") for corner in corners.split()], float)
    for _ in range(3):
        step = (np.roll(points, -1, axis=0) - points) / 4
        points = np.hstack([points + step, points + 3 * step]).reshape(-1, 2)
    return [(x, y) for x, y in points.round(1).tolist()]


def _border_lines() -> list[list[Point]]:
    lines = []
    for a, b in BORDERS:
        west, east = sorted([CENTRES[a], CENTRES[b]])
        if east[0] - west[0] > WIDTH / 2:  # the short way is round the back of the world
            lines += [[west, (0, west[1])], [east, (WIDTH, east[1])]]
        else:
            lines.append([west, east])
    return lines


CONTINENT_LABELS = {name: label for name, (label, _) in _COASTS.items()}
COASTS = {name: _rounded(corners) for name, (_, corners) in _COASTS.items()}
BORDER_LINES = _border_lines()
