from tests.render.browsing import browser, page  # noqa: F401
