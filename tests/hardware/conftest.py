import json
from datetime import date

import pytest

from coverage_plan.hardware import load_catalog

TODAY = date(2026, 12, 25)


@pytest.fixture
def write(tmp_path):
    """Write text, or data as JSON, and give the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def catalog_of(write):
    def catalog_of(text=None, *overlays, **options):
        path = None if text is None else write("catalog.yml", text)
        paths = [write(f"overlay{index}.yml", overlay) for index, overlay in enumerate(overlays)]
        return load_catalog(path, paths, **{"today": TODAY} | options)

    return catalog_of


@pytest.fixture
def offers_of(catalog_of):
    return lambda *files, **options: {offer.name: offer for offer in catalog_of(*files, **options).offers}


@pytest.fixture(scope="session")
def shipped():
    return load_catalog(today=TODAY)
