"""Limited-memory BFGS on the logarithms of the table entries, with EM's own step as its first guess.

Arrays here hold only the iterated columns. Those of one length form a block, with a row for each state, so that
every loop is a long one. `blocks` gives each block's rows and columns.
"""

from bayescheck.inference.compiled import inner, kernel, summing
from bayescheck.inference.kernels.layout import Array, pointer
from bayescheck.inference.kernels.series import exp, log

LONGEST_STEP = 1.0
"""In logarithms. Short steps keep to the optimum that plain EM would reach."""
NEGLIGIBLE = 1e-4
"""An entry this small, perhaps on its way to zero, is held back alone and does not shorten the whole step."""


@summing
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for cell in range(len(first)):
        total += first[cell] * second[cell]
    return total


@summing
def _add_then_dot(out: Array, share: float, added: Array, other: Array) -> float:
    """Both in one pass, since large tables do not fit in the cache."""
    total = 0.0
    for cell in range(len(out)):
        out[cell] = value = out[cell] + share * added[cell]
        total += other[cell] * value
    return total


@summing
def _rescale(out: Array, metric: Array, gradient_change: Array, curvature: float) -> None:
    """By the metric, scaled to agree with the newest curvature."""
    weighted = 0.0
    for cell in range(len(out)):
        weighted += metric[cell] * gradient_change[cell] * gradient_change[cell]
    scale = curvature / weighted if weighted > 0 else 1.0
    for cell in range(len(out)):
        out[cell] *= scale * metric[cell]


@summing
def _log_probabilities(theta: Array, counts: Array, prior: Array) -> tuple[float, float]:
    of_counts = of_prior = 0.0
    for cell in range(len(theta)):
        logarithm = log(theta[cell]) * (theta[cell] > 0)
        of_counts += counts[cell] * logarithm
        of_prior += prior[cell] * logarithm
    return of_counts, of_prior


@inner
def _total_columns(values: Array, blocks: Array) -> None:
    """Replace each value by the total of its column."""
    start, value = 0, pointer(values)
    for block in range(len(blocks)):
        states, columns = blocks[block, 0], blocks[block, 1]
        for state in range(1, states):
            for cell in range(start, start + columns):
                value[cell] += value[cell + state * columns]
        for state in range(1, states):
            for cell in range(start, start + columns):
                value[cell + state * columns] = value[cell]
        start += states * columns


@kernel
def gradient_and_metric(
    theta: Array,
    expected: Array,
    cells: Array,
    counts: Array,
    prior: Array,
    unseen: Array,
    blocks: Array,
    maximised: Array,
    gradient: Array,
    metric: Array,
) -> tuple[float, float]:
    """Fill in EM's next tables, the gradient, and the weights that turn it into EM's step.

    `cells` says where each entry lies in `expected`. Returns the log-probabilities of `counts` and of `prior`.
    """
    masses, totals = gradient, metric
    for cell in range(len(theta)):
        masses[cell] = totals[cell] = pointer(expected)[cells[cell]] + (counts[cell] + prior[cell])
    _total_columns(totals, blocks)
    for cell in range(len(theta)):
        mass, total, otherwise = masses[cell], totals[cell], unseen[cell]
        due = theta[cell] * total
        maximised[cell] = mass / total if total > 0 else otherwise
        gradient[cell] = mass - due
        metric[cell] = 2 / (mass + due) if mass + due > 1e-200 else 0.0
    return _log_probabilities(theta, counts, prior)


@kernel
def search_direction(
    gradient: Array,
    metric: Array,
    steps: Array,
    gradient_changes: Array,
    curvatures: Array,
    made: int,
    shares: Array,
    out: Array,
) -> None:
    """The quasi-Newton step. `steps`, `gradient_changes` and `curvatures` are rings, written `made` times."""
    for cell in range(len(out)):
        out[cell] = gradient[cell] if made else gradient[cell] * metric[cell]
    if not made:
        return
    memory = len(steps)
    oldest, newest = max(made - memory, 0), (made - 1) % memory
    along = _dot(steps[newest], out)
    for pair in range(made - 1, oldest - 1, -1):
        slot = pair % memory
        shares[slot] = along / curvatures[slot]
        along = _add_then_dot(
            out, -shares[slot], gradient_changes[slot], steps[max(pair - 1, oldest) % memory]
        )
    _rescale(out, metric, gradient_changes[newest], curvatures[newest])
    along = _dot(gradient_changes[oldest % memory], out)
    for pair in range(oldest, made):
        slot, following = pair % memory, min(pair + 1, made - 1) % memory
        along = _add_then_dot(
            out, shares[slot] - along / curvatures[slot], steps[slot], gradient_changes[following]
        )


@kernel
def take_step(theta: Array, step: Array, stretch: float, blocks: Array, totals: Array, out: Array) -> float:
    """Take the step, stretched and then cut to a safe length in place. Returns the largest change."""
    longest = change = 0.0
    for cell in range(len(theta)):
        totals[cell] = theta[cell] * step[cell]
    _total_columns(totals, blocks)
    for cell in range(len(theta)):
        step[cell] = (step[cell] - totals[cell]) * stretch
    for cell in range(len(theta)):
        length = abs(step[cell]) * (theta[cell] > NEGLIGIBLE)
        longest = length if length > longest else longest
    shrink = min(1.0, LONGEST_STEP / longest)
    for cell in range(len(theta)):
        step[cell] = max(-3 * LONGEST_STEP, min(step[cell] * shrink, 3 * LONGEST_STEP))
        out[cell] = totals[cell] = theta[cell] * exp(step[cell])
    _total_columns(totals, blocks)
    for cell in range(len(theta)):
        out[cell] /= totals[cell]
    for cell in range(len(theta)):
        length = abs(out[cell] - theta[cell])
        change = length if length > change else change
    return change


@kernel
def store_curvature(
    step: Array,
    before: Array,
    after: Array,
    steps: Array,
    gradient_changes: Array,
    curvatures: Array,
    made: int,
) -> bool:
    """Keep a step and the change of the gradient along it, unless the objective curves upwards there."""
    rise = _dot(step, before)
    curvature = rise - _dot(step, after)
    if not curvature > 1e-8 * abs(rise):
        return False
    slot = made % len(steps)
    curvatures[slot] = curvature
    for cell in range(len(step)):
        steps[slot, cell], gradient_changes[slot, cell] = step[cell], before[cell] - after[cell]
    return True
