import pytest


@pytest.fixture
def review(tmp_path):
    # Imported here: the probe's and the plugin's tests also run where the planner's libraries are not installed.
    from tests.reviews import Review

    return Review(tmp_path)
