from tests.reviews import H100, TWO_H100, offer


def test_a_trial_replaces_the_forecast_and_scores_it(review):
    review.catalog(offer("h100", 100, H100))
    skips = {"right": "needs a GPU", "wrong": "needs a GPU", "untried": "needs a GPU", "surprise": "skip"}
    review.job("job", {"ran": None, **skips})
    trial = review.job("h100", {"right": None, "wrong": "skip", "surprise": None, "unlisted": None}, folder="trial")
    plan = review.plan("--trial", f"h100={trial}")
    (score,) = plan["trials"]
    assert (score["precision"], score["recall"], score["not_tried"], score["hidden_ran"]) == (0.5, 0.5, 1, 1)
    assert (score["wrongly_forecast"], score["unforeseen"]) == (["t::wrong"], ["t::surprise"])
    assert plan["steps"][0]["unlocks"] == ["t::right", "t::surprise", "t::untried"]
    assert plan.ranked("h100")["measured"]


def test_a_trial_that_finds_no_link_moves_the_purchase(review):
    review.catalog(offer("slice", 100, TWO_H100), offer("board", 400, TWO_H100 | {"gpu_count": 8}))
    review.job("job", {"ran": None, "tried": "needs NVLink", "untried": "needs NVLink"})
    review.job("junit", {"ran": None, "tried": "needs NVLink"}, folder="trial")
    review.write("trial/caps.json", {"format": "gpu-caps/1", "capabilities": {"gpu_count": 2, "nvlink": False}})
    assert review.plan().bought == ["slice"]
    plan = review.plan("--trial", f"slice={review.folder / 'trial'}")
    assert (plan.bought, plan.ranked("slice")["unlocks"]) == (["board"], [])


def test_a_trial_without_the_planned_install_does_not_count_against_the_forecast(review):
    review.catalog(offer("h100", 100, H100))
    review.needs("job", {"bridge": "gpu_count >= 1 and software.torch"})
    trial = review.job("h100", {"other": None, "bridge": "needs torch"}, folder="trial")
    plan = review.plan("--trial", f"h100={trial}")
    assert (plan["trials"][0]["not_tried"], plan.bought) == (1, ["h100"])


def test_what_a_trial_skipped_for_holds_for_other_offers(review):
    review.catalog(offer("h100", 100, H100), offer("twin", 110, H100), offer("pair", 200, TWO_H100))
    review.job("job", {"ran": None, "kernel": "needs a GPU"})
    trial = review.job("h100", {"ran": None, "kernel": "needs 2 GPUs"}, folder="trial")
    assert review.plan("--trial", f"h100={trial}").bought == ["pair"]


def test_a_test_that_ran_in_a_trial_keeps_its_changes_and_honours_forbid(review):
    review.catalog(offer("h100", 100, H100))
    review.needs("job", {"fabric": "infiniband and root"})
    trial = ["--trial", f"h100={review.job('h100', {'fabric': None}, folder='trial')}"]
    assert review.plan(*trial)["steps"][0]["changes"] == {"root": True}
    assert review.plan(*trial, "--forbid", "root").bought == []


def test_a_trial_that_saw_no_gpu_is_not_a_measurement(review):
    review.catalog(offer("pair", 100, TWO_H100))
    skips = {"ran": None, "kernel": "CUDA not available", "link": "needs NVLink"}
    review.job("job", skips)
    plan = review.plan("--trial", f"pair={review.job('pair', skips, folder='trial')}")
    assert (plan["trials"], plan.ranked("pair")["measured"]) == ([], False)
    assert plan["steps"][0]["unlocks"] == ["t::kernel", "t::link"]
    assert any("The trial on pair saw no GPU" in notice for notice in plan["notices"])


def test_what_a_trials_probe_found_is_not_what_it_skipped_for(review):
    review.catalog(offer("h100", 100, H100))
    review.needs("job", {"bridge": "gpu_count >= 1 and software.torch"})
    review.job("h100", {"other": None, "bridge": "needs a GPU and torch"}, folder="trial")
    review.write("trial/caps.json", {"capabilities": H100})
    plan = review.plan("--trial", f"h100={review.folder / 'trial'}")
    assert (plan["trials"][0]["not_tried"], plan.bought) == (1, ["h100"])


def test_a_trial_is_read_with_the_projects_rules(review):
    review.catalog(offer("h100", 100, H100))
    review.needs("job", {"bridge": "gpu_count >= 1 and setting.weights"})
    rules = review.write("rules.yml", {"rules": [{"reason": "E42", "requires": "setting.weights"}]})
    trial = review.job("h100", {"other": None, "bridge": "E42"}, folder="trial")
    assert review.plan("--rules", rules, "--trial", f"h100={trial}").bought == ["h100"]
