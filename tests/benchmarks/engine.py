"""Inference and learning through the public Python calls, beside pyAgrum and pgmpy."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import bayescheck
from tests.benchmarks import peers
from tests.benchmarks.harness import (
    DISORDERS,
    Row,
    at_least,
    at_most,
    by_children,
    clock,
    duration,
    network,
    network_path,
    sample,
    text_frame,
)
from tests.reference import FOLDER

PEER_SECONDS = 1.5
FIRST_RELEASE = "c55e9a9"


def against_peers(work, model, frame, classes, target=None):
    # pyAgrum is timed over hundreds of calls, so a run of milliseconds is repeated too.
    repeats = 3 if len(frame) > 1000 else 51
    seconds, result = clock(lambda: bayescheck.validate(model, frame, classes, "test"), repeats)
    ours = np.hstack([result.probabilities(node) for node in classes])
    agrum, agrum_answers, engine = peers.agrum_posteriors(model, frame, classes, PEER_SECONDS)
    np.testing.assert_allclose(ours[: len(agrum_answers)], agrum_answers, atol=1e-9)
    detail = f"{duration(seconds / len(frame))} a record; pyAgrum {duration(agrum)} ({engine})"
    if target:
        pgmpy, pgmpy_answers = peers.pgmpy_posteriors(model, frame, classes, PEER_SECONDS)
        np.testing.assert_allclose(ours[: len(pgmpy_answers)], pgmpy_answers, atol=1e-9)
        detail += f"; pgmpy {duration(pgmpy)}"
    return at_least(f"Test only: {work}", agrum * len(frame) / seconds, target, detail)


def sampled_against_peers(name, records, classes, missing=0.2, target=None):
    named = "nine disorders" if classes == DISORDERS else classes[0]
    work = f"{name}, {named}, {records:,} records, {missing:.0%} missing"
    return against_peers(work, network(name), text_frame(sample(name, records, missing)), classes, target)


def inference():
    yield sampled_against_peers("Hepar2", 50_000, DISORDERS, target=300)
    for name, records, target in ("Alarm", 100_000, 100), ("pathfinder", 10_000, 100), ("Barley", 10_000, 20):
        yield sampled_against_peers(name, records, by_children(name)[:1], target=target)
    yield sampled_against_peers("Alarm", 300, by_children("Alarm")[:1], target=40)
    for name, target in ("Barley", 60), ("pathfinder", 100):
        yield sampled_against_peers(name, 10_000, by_children(name)[:1], 0.6, target)


def em():
    model, few = network("Hepar2"), text_frame(sample("Hepar2", 699))
    agrum, theirs = peers.agrum_em(model, few, iterations=2)
    plain = {"start": "keep", "confidence": 0, "tolerance": 0}
    ours = bayescheck.learn(model, few, max_iterations=2, **plain)
    np.testing.assert_allclose(*(bayescheck.loglik(m, few).log_likelihood for m in (ours, theirs)), rtol=1e-7)

    for frame in few, text_frame(sample("Hepar2", 50_000)):
        seconds, _ = clock(lambda frame=frame: bayescheck.learn(model, frame, max_iterations=20, tolerance=0))
        each = seconds / 20 / len(frame)
        detail = f"{duration(each)} a record and iteration, set-up included; pyAgrum {duration(agrum / 699)}"
        yield at_least(f"EM: Hepar2, {len(frame):,} records, 20 iterations", agrum / 699 / each, 5000, detail)

    seconds = median_over_samples("loo", 699, 0.2)
    detail = f"{duration(seconds)}, the median of five samples; one pyAgrum iteration {duration(agrum)}"
    yield at_most(
        "Leave one out with EM: Hepar2, 699 fits, against one pyAgrum iteration", seconds / agrum, 0.1, detail
    )
    yield against_first_release()


def against_first_release():
    """Both versions get the same files and folds. The first release made no extra fits for its intervals."""
    root = Path(__file__).parents[2]
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "core"], cwd=root)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
        path = str(Path(folder) / "records.csv")
        bayescheck.write_data(sample("pathfinder", 2000), path)
        script = f"""
import time, bayescheck
from bayescheck.api.warm_up import warm_up
warm_up()
model, data = bayescheck.read_network({str(network_path("pathfinder"))!r}), bayescheck.read_data({path!r})
start = time.perf_counter()
bayescheck.validate(model, data, "Fault", seed=1)
print(time.perf_counter() - start)
"""
        first, now = (
            float(
                subprocess.check_output(
                    [sys.executable, "-c", script], cwd=Path(tree) / "core", stderr=subprocess.DEVNULL
                )
            )
            for tree in (folder, root)
        )
    work = "10-fold with EM: pathfinder, 2,000 records, against the first release"
    return Row(work, f"{first / now:.2f}×", f"{duration(now)}; {duration(first)}", "≥ 3×", first / now >= 3)


def leave_one_out():
    for name, records, classes in (
        ("Hepar2", 500, DISORDERS),
        ("Hepar2", 200_000, DISORDERS),
        ("Hepar2", 200_000, ["PBC"]),
        ("Alarm", 500, by_children("Alarm")[:1]),
        ("Alarm", 1_000_000, by_children("Alarm")[:1]),
        ("pathfinder", 10_000, by_children("pathfinder")[:1]),
        ("Barley", 500, by_children("Barley")[:1]),
        ("Barley", 100_000, by_children("Barley")[:1]),
    ):
        arguments = network(name), sample(name, records, missing=0), classes
        test, loo = (
            clock(lambda m=m, a=arguments: bayescheck.validate(*a, m), 5)[0] for m in ("test", "loo")
        )
        work = f"Leave one out against Test only: {name}, {len(classes)} class, {records:,} complete records"
        yield at_most(
            work.replace("9 class", "9 classes"), loo / test, 4, f"{duration(loo)}; {duration(test)}"
        )


def in_new_process(code):
    """Seconds, imports included, and peak gigabytes."""
    script = f"{code}\nprint([line for line in open('/proc/self/status') if 'VmHWM' in line][0].split()[1])"
    seconds, done = clock(
        lambda: subprocess.run([sys.executable, "-c", script], capture_output=True, check=True), 1
    )
    return seconds, int(done.stdout.split()[-1]) * 1024 / 1e9


def million():
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "million.csv")
        bayescheck.write_data(sample("Hepar2", 1_000_000, missing=0), path)
        plain, _ = in_new_process(f"import pandas; pandas.read_csv({path!r})")
        call = f"bayescheck.validate({str(network_path('Hepar2'))!r}, {path!r}, {DISORDERS})"
        seconds, peak = in_new_process(f"import bayescheck; bayescheck.summary({call})")
    work = "10-fold from a CSV of 1,000,000 complete Hepar2 records"
    yield at_most(
        f"{work}, against pandas.read_csv", seconds / plain, 3, f"{duration(seconds)}; {duration(plain)}"
    )
    yield Row(f"{work}, peak memory", f"{peak:.2f} GB", "", "< 1.5 GB", peak < 1.5)


def median_over_samples(method, records, missing):
    """EM needs more iterations for some samples than for others."""
    run = partial(bayescheck.validate, network("Hepar2"), classes=DISORDERS, method=method)
    return median(clock(partial(run, sample("Hepar2", records, missing)), 1)[0] for _ in range(5))


def scaling():
    for method, missing, records in (
        ("test", 0.2, 50_000),
        ("kfold", 0.2, 5000),
        ("kfold", 0, 50_000),
        ("loo", 0, 50_000),
    ):
        small, large = (median_over_samples(method, count, missing) for count in (records, 10 * records))
        work = f"Ten times {records:,} Hepar2 records: {method}, {missing:.0%} missing"
        yield at_most(work, large / small, 11, f"{duration(small)}, then {duration(large)}")


def untuned():
    for missing in 0, 0.05, 0.6:
        yield sampled_against_peers("Hepar2", 50_000, DISORDERS, missing)
        for name in ["Alarm"] if missing == 0.6 else ["Alarm", "pathfinder", "Barley"]:
            yield sampled_against_peers(name, 10_000, by_children(name)[:1], missing)
    for name in "Hepar2", "Alarm", "pathfinder", "Barley":
        yield sampled_against_peers(name, 10_000, [by_children(name)[7]])
    for missing in 0.05, 0.2, 0.6:
        yield sampled_against_peers("Link", 5000, by_children("Link")[:1], missing)
    yield sampled_against_peers("Hepar2", 300, DISORDERS)

    model = bayescheck.read_network(FOLDER / "longcovid" / "world_1.xdsl")
    frame = text_frame(bayescheck.read_data(FOLDER / "longcovid" / "world_1.csv"))
    yield against_peers("longcovid, five hidden nodes, 10,000 records", model, frame, ["Fatigue_t3"])
    for method in "kfold", "loo":
        seconds, _ = clock(lambda m=method: bayescheck.validate(model, frame, "Fatigue_t3", m), 1)
        yield Row(f"{method} with EM: longcovid, five hidden nodes, 10,000 records", duration(seconds), "")
    for name, records in ("Alarm", 10_000), ("Barley", 2000), ("Link", 2000):
        arguments = network(name), sample(name, records), by_children(name)[:1]
        seconds, _ = clock(lambda a=arguments: bayescheck.validate(*a), 1)
        yield Row(f"kfold with EM: {name}, {records:,} records, 20% missing", duration(seconds), "")


def portable():
    """Downloads are compiled for any processor; from source, the engine is tuned to this one."""
    for name, records, method in (
        ("Hepar2", 50_000, "test"),
        ("Barley", 1000, "kfold"),
        ("Hepar2", 200, "loo"),
    ):
        script = f"""
from tests.benchmarks.harness import *
model, data = network({name!r}), bayescheck.generate(network({name!r}), {records}, missing=0.2, seed=1)
print(clock(lambda: bayescheck.validate(model, data, by_children({name!r})[:1], {method!r}), 5)[0])
"""
        generic, tuned = (
            float(
                subprocess.run(
                    [sys.executable, "-c", script], env=os.environ | cpu, capture_output=True
                ).stdout
            )
            for cpu in ({"NUMBA_CPU_NAME": "generic"}, {})
        )
        work = f"A download's engine against a tuned one: {method}, {name}, {records:,} records"
        yield at_most(work, generic / tuned, 1.15, f"{duration(generic)}; {duration(tuned)}")
