import asyncio
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from conftest import DEMO
from samples import HARD

from qrkit import QrkitError, Reasoner, Theory

SIZE = 60
LADDER = Theory.from_links((f"p{n}", f"p{n + 1}", "-") for n in range(SIZE))
shared = Reasoner(LADDER)
english = Reasoner("friction")


def is_right(call):
    """A what-if always goes to the worker; a short logical form may be remembered."""
    step = 1 + call % SIZE
    [effect] = shared.whatif(more=["p0"], on=[f"p{step}"]).effects
    answer = shared.solve_lf(f"qrel(p0, higher, w) -> qrel(p{step}, higher, w) ; qrel(p{step}, lower, w)")
    return (effect.effect, answer.choice) == (("less", "B") if step % 2 else ("more", "A"))


def read_demo(_):
    return english.solve(DEMO).answer


def worker_of(reasoner):
    reasoner.whatif(more=["p0"])
    return psutil.Process(reasoner._pipeline.engine._worker._process.pid)


def test_threads_while_workers_are_killed():
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(is_right, range(4000))
        for _ in range(3):
            worker_of(shared).kill()
            time.sleep(0.3)
        assert all(results)


def test_asyncio():
    async def together():
        return await asyncio.gather(*(asyncio.to_thread(is_right, call) for call in range(50)))

    assert all(asyncio.run(together()))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_pool_leaves_the_parents_worker_alone():
    worker, expected = worker_of(shared), read_demo(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(pool.map_async(is_right, range(200)).get(60))
        assert pool.map_async(read_demo, range(2)).get(60) == [expected] * 2
    assert worker_of(shared) == worker


def test_a_suspended_worker_is_replaced():
    worker = worker_of(shared)
    worker.suspend()
    assert is_right(0) and not worker.is_running()


def test_a_query_past_its_time_limit():
    with (
        Reasoner(Theory.from_links(HARD), time_limit=0.02) as reasoner,
        pytest.raises(QrkitError, match="did not finish"),
    ):
        reasoner.whatif(more=["start"])


def test_ctrl_c_leaves_no_stale_reply():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        while is_right(7):
            pass
    assert all(map(is_right, range(4)))


def test_pickling():
    for value in (LADDER, shared.whatif(more=["p0"]), shared.solve_lf("qrel(p0, lower, w) -> qrel(p1, higher, w)")):
        assert pickle.loads(pickle.dumps(value)) == value
    assert pickle.loads(pickle.dumps(shared)).whatif(more=["p0"]) == shared.whatif(more=["p0"])


def test_the_host_is_left_alone_and_its_worker_dies_with_it():
    program = """
import locale, logging, signal, sys
def state():
    handlers = [signal.getsignal(n) for n in signal.valid_signals()]
    return handlers, locale.setlocale(locale.LC_ALL), logging.root.handlers[:], sys.exit
before = state()
import qrkit
reasoner = qrkit.Reasoner()
reasoner.solve_lf("qrel(speed, lower, w) -> qrel(heat, higher, w)")
print(state() == before and not {"pyswip", "torch"} & set(sys.modules), flush=True)
input()
"""
    with psutil.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as host:
        assert host.stdout.readline() == "True\n"
        [worker] = host.children()
        host.kill()
    for _ in range(100):
        if not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.1)
    pytest.fail("the worker outlived its parent")


def test_resuming_loses_and_repeats_no_row(cli, tmp_path):
    rows = [json.dumps({"id": n, "lf": "qrel(speed, lower, w) -> qrel(heat, higher, w)"}) for n in range(300)]
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    command, output = ["solve", "--file", "in.jsonl", "--output", "out.jsonl"], tmp_path / "out.jsonl"
    assert cli(*command).returncode == 0
    whole = output.read_bytes()
    assert "--resume" in cli(*command).stderr
    for size in (3, len(whole) // 2, len(whole)):
        output.write_bytes(whole[:size])
        assert cli(*command, "--resume").returncode == 0
        assert output.read_bytes() == whole
    (tmp_path / "in.jsonl").write_text("\n".join(rows[1:]))
    assert "cannot resume" in cli(*command, "--resume").stderr
    assert output.read_bytes() == whole
