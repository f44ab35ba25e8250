from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coverage_plan.hardware import Span, audit_catalog, load_catalog
from coverage_plan.hardware.tables import shipped_path
from gpu_probe.inputs import InputError
from gpu_probe.language import value_of

TWO_L4 = """\
offers:
  - name: two-l4
    monthly_cost: 63
    capabilities: {gpu_count: 2, compute_capability: 8.9, cuda_toolkit: 12.10}
"""


def test_a_minimal_offer_is_taken_at_its_word(catalog_of, shipped):
    catalog = catalog_of(TWO_L4)
    (offer,) = catalog.offers
    assert (offer.cost.monthly, offer.cost.caveat, offer.kind, offer.unconfirmed) == (63, "", "", {})
    assert offer.capabilities["cuda_toolkit"] == "12.10"
    assert {value_of(name, offer.capabilities) for name in ("nvlink", "p2p", "os", "clock_lock", "vgpu")} == {None}
    assert {value_of(name, offer.capabilities) for name in ("prm_counters", "accelerator.rocm")} == {False}
    assert offer.spans["cuda_toolkit"] == Span("11.8")
    assert (catalog.drivers, catalog.versions, catalog.assumptions) == (shipped.drivers, shipped.versions, ())


def test_a_stated_fact_beats_the_rules_and_is_reported_by_the_audit(write):
    path = write(
        "odd.yml",
        "offers:\n- {name: a, gpu: l4, host: vm, capabilities: {vgpu: true, mig: true, p2p: true}, sources: {me: all}}",
    )
    assert load_catalog(path).offers[0].capabilities["vgpu"] is True
    assert audit_catalog(path) == (
        "a: p2p is stated, but gpu_count is 1",
        "a: vgpu is stated, but is ruled out where host == vm",
        "a: mig is stated, but the l4 lacks it",
        "a: the source 'me' is not listed under 'sources'",
    )


@pytest.mark.parametrize(("host", "vgpu"), [("host: vm", False), ("host: Metal", True), ("note: no host", None)])
def test_shipped_models_and_rules_serve_a_users_catalog(offers_of, host, vgpu):
    offer = offers_of(f"offers: [{{name: mine, gpu: H100-SXM, {host}, hourly_price: 2}}]")["mine"]
    assert [offer.capabilities[name] for name in ("gpu_count", "nvlink", "mig", "vgpu")] == [1, False, True, vgpu]


def test_a_users_rule_comes_first_and_keeps_the_shipped_ones(offers_of):
    offers = offers_of(None, "rules: [{when: gpu_model == T4, hosts: vm, capabilities: {clock_lock: no}}]")
    assert offers["aws/g4dn.xlarge"].capabilities["clock_lock"] is False
    assert offers["aws/g4dn.xlarge"].capabilities["vgpu"] is False
    assert offers["aws/g6.xlarge"].capabilities["clock_lock"] is True


def test_an_overlay_corrects_an_offer_and_adds_one(offers_of, shipped):
    offers = offers_of(
        None,
        """
        offers:
          - {name: lambda/gpu_2x_b200_sxm6, capabilities: {nvlink: false}}
          - {name: lambda/gpu_2x_h100_sxm5, capabilities: {nvlink: true}}
          - {name: lab/a30, gpu: a30, host: metal, monthly_cost: 40}
        """,
    )
    assert len(offers) == len(shipped.offers) + 1
    unlinked = offers["lambda/gpu_2x_b200_sxm6"]
    assert (unlinked.capabilities["prm_counters"], unlinked.capabilities["gpu_count"]) == (False, 2)
    assert unlinked.cost.monthly == 413.4
    assert "nvlink" not in offers["lambda/gpu_2x_h100_sxm5"].unconfirmed
    assert offers["lab/a30"].provider == "lab"
    assert offers_of()["lambda/gpu_2x_b200_sxm6"].capabilities["nvlink"] is True


def test_version_tables_are_replaced_by_a_catalog_and_extended_by_an_overlay(catalog_of, shipped):
    tables = "drivers: [{branch: 700, cuda: 14.0}]\nversions: {cuda_toolkit: [14.10, 14.9]}\n"
    own, extended = catalog_of(TWO_L4 + tables), catalog_of(None, tables)
    assert [driver.cuda for driver in own.drivers] == ["14.0"]
    assert own.versions == {"cuda_toolkit": ("14.9", "14.10"), "python": shipped.versions["python"]}
    assert extended.drivers[:-1] == shipped.drivers
    assert extended.versions["cuda_toolkit"] == (*shipped.versions["cuda_toolkit"], "14.9", "14.10")


def test_a_copy_of_the_shipped_catalog_gives_the_same_offers(catalog_of, shipped):
    copy = catalog_of(shipped_path().read_text(encoding="utf-8"))
    assert repr(copy) == repr(shipped)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(
    st.permutations(
        [
            "- {name: b, gpu: l4, host: vm, hourly_price: 1, capabilities: {cpu_arch: x86_64}}",
            "- {name: a, gpu: l4, host: vm, hourly_price: 1, capabilities: {cpu_arch: x86_64}}",
            "- {name: c, gpu: l4, host: card, purchase_price: 2500}",
            "- {name: d, monthly_cost: 5, capabilities: {}}",
        ]
    )
)
def test_the_order_of_offers_does_not_matter(tmp_path_factory, lines):
    def loaded(lines):
        path = tmp_path_factory.mktemp("order") / "catalog.yml"
        path.write_text("\n".join(["offers:", *lines]))
        return repr(load_catalog(str(path)))

    assert loaded(lines) == loaded(sorted(lines))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_catalog_as_windows_saves_it(tmp_path, encoding):
    text = "# Preise für 2026\n\n" + TWO_L4.replace("offers", "Offers").replace("monthly_cost", "Monthly_Cost")
    path = tmp_path / "catalog.yml"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_catalog(str(path)).offers[0].cost.monthly == 63


def test_keys_left_blank(offers_of):
    offer = offers_of(TWO_L4.replace("63", "unknown\n    note:\n    as_of:\n    locked:"))["two-l4"]
    assert (offer.cost.monthly, offer.note, offer.locked) == (None, "", ())


def test_anchors_can_be_kept_under_an_x_key(offers_of):
    text = "x-base: &base {gpu_count: 4}\noffers: [{name: a, monthly_cost: .5, capabilities: {<<: *base, ecc: yes}}]"
    assert (offers_of(text)["a"].capabilities["gpu_count"], offers_of(text)["a"].cost.monthly) == (4, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("63", "-63", 3, "zero or more"),
        ("63", ".nan", 3, "not '.nan'"),
        ("63", "NaN", 3, "not 'NaN'"),
        ("63", "inf", 3, "not 'inf'"),
        ("63", "1e300", 3, "a number <="),
        ("63", "1,200", 3, "not '1,200'"),
        ("63", "true", 3, "expected a number"),
        ("63", "63\n    hourly_price: 2", 4, "one price"),
        ("63", "63\n    as_of: 01/02/2026", 4, "a date such as"),
        ("63", "63\n    gpu: h100", 4, "no GPU model is called 'h100'; did you mean"),
        ("63", "63\n    locked: [rot]", 4, "did you mean 'root'"),
        ("63", "63\n    options: {nvlink: [true]}", 4, "options are for os"),
        ("63", "63\n    options: {os: [windos]}", 4, "did you mean 'windows'"),
        ("63", "63\n    spans: {cuda_toolkit: {least: 13, most: 12}}", 4, "above most"),
        ("63", "63\n    currency: euro", 4, "three-letter"),
        ("monthly_cost", "montly_cost", 3, "did you mean 'monthly_cost'"),
        ("gpu_count", "gpu_cuont", 4, "did you mean 'gpu_count'"),
        ("10}", "10}\n  - {name: two-l4, capabilities: {}}", 5, "already taken on line 2"),
        ("10}", "10}\nrules: [{when: nvlnk}]", 5, "did you mean 'nvlink'"),
        ("10}", "10}\npricing: {discounts: {aws: 0.2}}", 5, "write 20% or 0.2%"),
        ("10}", "10}\npricing: {lifetime_months: 0}", 5, "a number >="),
        ("10}", "10", 5, "not valid YAML"),
    ],
)
def test_a_mistake_names_its_file_and_line(catalog_of, old, new, line, cause):
    with pytest.raises(InputError) as caught:
        catalog_of(TWO_L4.replace(old, new))
    assert Path(caught.value.path).name == "catalog.yml"
    assert caught.value.place.startswith(f"line {line}")
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("text", "cause"), [("", "is empty"), ("- a", "not a mapping"), ("currency: EUR", "--overlay")]
)
def test_a_file_that_is_no_catalog(catalog_of, text, cause):
    with pytest.raises(InputError, match=cause):
        catalog_of(text)


def test_a_misspelt_offer_in_an_overlay_is_not_a_new_offer(catalog_of):
    with pytest.raises(InputError, match=r"line 2.*did you mean 'azure/Standard_NC4as_T4_v3'"):
        catalog_of(None, "offers:\n- {name: azure/standard_nc4as_t4_v3, hourly_price: 0.4}")
