import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Two test workers already fill a small machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def reference():
    folder = os.environ.get("LOGITLAB_REFERENCE_DATA")
    if not folder:
        pytest.skip("LOGITLAB_REFERENCE_DATA does not name the folder of other people's files")
    return Path(folder)
