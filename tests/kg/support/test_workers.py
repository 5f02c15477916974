"""Mapping over workers: in order, ahead of the caller, and quick to stop."""

import threading

import pytest
from support import wait_for

from kg.support.workers import mapped, stop_if_unwanted


def test_a_single_job_works_ahead_while_the_items_are_read_by_the_caller():
    readers, done = set(), []

    def items():
        for number in range(30):
            readers.add(threading.current_thread())
            yield number

    results = mapped(lambda n: done.append(n) or 2 * n, items(), 1, ahead=True)
    assert (next(results), next(results)) == (0, 2)
    wait_for(lambda: len(done) > 5, "the work ahead")
    assert len(done) < 30
    assert list(results) == list(range(4, 60, 2))
    assert readers == {threading.current_thread()}


def endless(mark):
    if mark:
        mark.write_text("begun")
        try:
            wait_for(stop_if_unwanted, "the end of the run", 30)
        except Exception:
            mark.write_text("stopped")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_that_ends_early_stops_its_long_tasks(tmp_path, jobs):
    results = mapped(endless, [None, None, mark := tmp_path / "mark"], jobs, ahead=True)
    next(results), next(results)
    wait_for(mark.exists, "the long task")
    results.close()
    assert mark.read_text() == "stopped"
