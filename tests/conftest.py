from hypothesis import HealthCheck, settings

# Seeded, and with no deadline, since a first call may compile.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")
