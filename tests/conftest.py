from hypothesis import HealthCheck, settings

# The first example of a test may have to wait for the compiler.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
