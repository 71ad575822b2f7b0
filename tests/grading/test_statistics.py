import random
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cujbench.grading import statistics
from cujbench.grading.statistics import Cluster, interval, mean, p_value

TEMPLATES = (5, 10, 30)
SIZES = (1, 1, 1, 2, 2, 3, 5, 12)
TRIALS = 300


def singles(values):
    return [Cluster(1, value) for value in values]


def chance(rng, rate, likeness):
    """A template's own rate. At a likeness of 1 all of its scenarios go the same way."""
    if likeness == 1:
        return float(rng.random() < rate)
    return rng.betavariate(rate * (1 / likeness - 1), (1 - rate) * (1 / likeness - 1))


def passes(rng, size, own_rate):
    return sum(rng.random() < own_rate for _ in range(size))


def coverage(draw, templates, truth, method=interval):
    rng = random.Random(f"{templates} {truth}")
    bounds = (
        method([Cluster(n, draw(rng, n)) for n in rng.choices(SIZES, k=templates)])
        for _ in range(TRIALS)
    )
    return sum(low <= truth <= high for low, high in bounds) / TRIALS


@pytest.mark.parametrize("n", [5, 6, 17, 60, 150])
def test_with_equal_templates_the_interval_is_scipys_exact_binomial_one(n):
    for k in {0, 1, n // 3, n - 1, n}:
        expected = stats.binomtest(k, n).proportion_ci(method="exact")
        assert interval(singles([1] * k + [0] * (n - k))) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("won", "lost"), [(6, 0), (8, 1), (3, 9), (4, 4), (1, 0), (40, 22)])
def test_with_equal_templates_the_test_is_scipys_exact_sign_test(won, lost):
    expected = stats.binomtest(won, won + lost).pvalue
    assert p_value(singles([1] * won + [-1] * lost + [0] * 7)) == pytest.approx(expected)


def test_with_unequal_templates_the_bounds_are_quantiles_of_scipys_dirichlet():
    clusters = [Cluster(1, 1), Cluster(4, 1.5), Cluster(2, 0), Cluster(7, 6), Cluster(1, 0.25)]
    weights = stats.dirichlet([1] * 6).rvs(200_000, random_state=1)
    sizes, totals = zip(*clusters, strict=True)
    for bound, extreme, level in zip(interval(clusters), (0, 1), (0.025, 0.975), strict=True):
        pulls = [abs(c.total - c.size * bound) for c in clusters]
        unseen = max(stats.pmean(sizes, 1, weights=w) for w in (sizes, pulls))
        means = weights @ [*totals, extreme * unseen] / (weights @ [*sizes, unseen])
        assert bound == pytest.approx(stats.quantile(means, level), abs=0.004)


@pytest.mark.parametrize("templates", TEMPLATES)
def test_the_interval_of_a_rate_covers_92_percent(templates):
    for rate, likeness in product((0.01, 0.1, 0.5, 0.8, 0.97), (0.2, 1)):

        def draw(rng, n, rate=rate, likeness=likeness):
            return passes(rng, n, chance(rng, rate, likeness))

        assert coverage(draw, templates, rate) >= 0.92, (rate, likeness)


@pytest.mark.parametrize("templates", TEMPLATES)
def test_it_covers_when_large_templates_are_the_hard_ones(templates):
    def own_rate(size):
        return 0.3 if size > 3 else 0.95

    truth = sum(n * own_rate(n) for n in SIZES) / sum(SIZES)
    assert coverage(lambda rng, n: n * chance(rng, own_rate(n), 1), templates, truth) >= 0.92


@pytest.mark.parametrize("templates", TEMPLATES)
def test_it_covers_partial_credit_and_pass_at_k(templates):
    def credit(rng, n):
        own = chance(rng, 0.9, 0.6)
        return sum(w * passes(rng, n, own) for w in (0.5, 0.2, 0.3))

    def pass_of(estimator):
        def draw(rng, n):
            own = rng.choice((0.0, 0.5, 1.0, 1.0))
            return sum(estimator(2, 3, passes(rng, 3, own)) for _ in range(n))

        return draw

    assert coverage(credit, templates, 0.9) >= 0.92
    assert coverage(pass_of(statistics.pass_at), templates, (0.75 + 2) / 4) >= 0.92
    assert coverage(pass_of(statistics.pass_all), templates, (0.25 + 2) / 4) >= 0.92


@pytest.mark.parametrize("templates", TEMPLATES)
@pytest.mark.parametrize("usual", [0.05, 2, 15])
def test_the_interval_of_a_skewed_count_covers_92_percent(templates, usual):
    def draw(rng, n):
        own = rng.expovariate(1 / usual)
        return sum(int(own * rng.uniform(0.5, 1.5) + rng.random()) for _ in range(n))

    assert coverage(draw, templates, usual, statistics.count_interval) >= 0.92


@pytest.mark.parametrize("templates", TEMPLATES)
def test_the_interval_of_a_difference_covers_92_percent(templates):
    for before, after in ((0.02, 0.05), (0.4, 0.7), (0.98, 0.9), (0.03, 0.97)):

        def draw(rng, n, before=before, after=after):
            return passes(rng, n, chance(rng, after, 1)) - passes(rng, n, chance(rng, before, 0.7))

        covered = coverage(draw, templates, after - before, lambda c: interval(c, -1, 1))
        assert covered >= 0.92, (before, after)


@pytest.mark.parametrize("templates", TEMPLATES)
def test_the_test_holds_its_level(templates):
    # The last two have equal means and unlike shapes, which a sign-flip test does not survive.
    for rate, shapes in product((0.03, 0.5, 0.85), ((1, 1), (0.3, 0.3), (1, 0.01))):
        rng, rejected = random.Random(templates), 0
        for _ in range(1000):
            sizes = rng.choices(SIZES, k=templates)
            sides = ([passes(rng, n, chance(rng, rate, s)) for s in shapes] for n in sizes)
            clusters = [Cluster(n, a - b) for n, (a, b) in zip(sizes, sides, strict=True)]
            rejected += p_value(clusters) < statistics.ALPHA
        assert rejected / 1000 <= statistics.ALPHA, (rate, shapes)


def test_a_few_large_templates_that_flip_are_as_weak_as_a_few_coins():
    clusters = [Cluster(8, 8)] * 4 + [Cluster(1, 0)] * 26
    assert p_value(clusters) == pytest.approx(stats.binomtest(4, 4).pvalue)


def test_the_simulation_fails_an_interval_that_ignores_templates():
    def by_episode(clusters):
        k, n = int(sum(c.total for c in clusters)), sum(c.size for c in clusters)
        return stats.binomtest(k, n).proportion_ci(method="wilson")

    assert coverage(lambda rng, n: n * chance(rng, 0.5, 1), 10, 0.5, by_episode) < 0.8


def test_the_smallest_detectable_difference_is_found_four_times_in_five():
    observed = [Cluster(1 + i % 3, (0, 0, 0, 1, -1)[i % 5]) for i in range(30)]
    smallest, rng = statistics.detectable(observed), random.Random(5)

    def power(difference):
        def one(c):
            won = rng.random() < difference
            return Cluster(c.size, c.size if won else rng.choice((-1, 1)) * c.total)

        return sum(p_value([one(c) for c in observed]) < 0.05 for _ in range(1000)) / 1000

    assert power(smallest) == pytest.approx(0.8, abs=0.07)
    assert power(smallest / 2) < 0.5
    assert statistics.detectable(singles([0] * 5)) is None


differences = st.lists(
    st.integers(1, 9).flatmap(lambda n: st.integers(-n, n).map(lambda total: Cluster(n, total))),
    min_size=5,
    max_size=25,
)


@given(differences)
def test_the_interval_holds_the_mean_and_agrees_with_the_test(clusters):
    low, high = interval(clusters, -1, 1)
    assert -1 <= low <= mean(clusters) <= high <= 1
    assert (p_value(clusters) < 0.05) == (low > 0 or high < 0)


def test_repeating_the_episodes_of_a_template_does_not_narrow_the_interval():
    once = singles([1, 0, 1, 1, 0, 1])
    assert interval([Cluster(10, 10 * c.total) for c in once]) == pytest.approx(interval(once))


def test_few_templates_get_no_interval_and_no_test():
    assert interval([Cluster(100, 50)] * 4) is None
    assert p_value([Cluster(100, 50)] * 4) is None


def test_thousands_of_templates_are_pooled_into_an_interval_a_little_wider():
    values = [float(random.Random(n).random() < 0.3) for n in range(3000)]
    exact = stats.binomtest(int(sum(values)), 3000).proportion_ci()
    assert interval(singles(values)) == pytest.approx(exact, abs=0.01)


def test_holm_steps_down_and_keeps_the_order():
    assert statistics.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_pass_at_k_is_the_mean_over_every_choice_of_k_attempts():
    for passed, k in product(range(6), range(1, 6)):
        choices = list(combinations([n < passed for n in range(5)], k))
        any_of, all_of = (sum(map(test, choices)) / len(choices) for test in (any, all))
        assert statistics.pass_at(k, 5, passed) == pytest.approx(any_of)
        assert statistics.pass_all(k, 5, passed) == pytest.approx(all_of)
