"""Memory over 100,000 calls from 8 threads, and the server under 32 clients for a minute."""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

import qrkit

SIZE = 40
LADDER = qrkit.Theory.from_links((f"p{n}", f"p{n + 1}", "-") for n in range(SIZE))
ENGLISH = "Ice is smoother than sand. Which has more friction?"


def calls() -> None:
    with qrkit.Reasoner(LADDER) as reasoner, ThreadPoolExecutor(8) as pool:

        def is_right(call: int) -> bool:
            step = 1 + call % SIZE
            if call % 3:
                return reasoner.whatif(more=["p0"], on=[f"p{step}"]).effects[0].effect == (
                    "less" if step % 2 else "more"
                )
            answer = reasoner.solve_lf(f"qrel(p0, higher, w{call}) -> qrel(p{step}, higher, w{call})")
            return answer.options[0].verdict == ("refuted" if step % 2 else "follows")

        wrong, host = 0, psutil.Process()
        for done in range(0, 100_000, 2000):
            wrong += list(pool.map(is_right, range(done, done + 2000))).count(False)
            if done in (8000, 98_000):
                sizes = [f"{process.memory_info().rss / 1e6:.1f} MB" for process in (host, *host.children())]
                print(f"after {done + 2000:,} calls: {wrong} wrong; host and worker {' and '.join(sizes)}")


def server(seconds: float = 60) -> None:
    with subprocess.Popen(
        [sys.executable, "-m", "qrkit", "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        address, deadline = re.search(r"http://\S+", process.stderr.readline())[0], time.monotonic() + seconds

        def client(number: int) -> Counter[str]:
            outcomes: Counter[str] = Counter()
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as http:
                while time.monotonic() < deadline:
                    step = 1 + (number + outcomes.total()) % SIZE
                    form = f"qrel(p0, higher, w) -> qrel(p{step}, higher, w) ; qrel(p{step}, lower, w)"
                    body = {"question": ENGLISH} if step == 1 else {"theory_text": str(LADDER), "lf": form}
                    reply = http.post("/api/solve", json=body).json()
                    right = reply.get("answer") == "sand" if step == 1 else reply.get("choice") == "AB"[step % 2]
                    outcomes["right" if right else "busy" if reply["status"] == "busy" else "wrong"] += 1
            return outcomes

        try:
            with ThreadPoolExecutor(32) as pool:
                print(f"32 clients for {seconds:g} s: {dict(sum(pool.map(client, range(32)), Counter()))}")
        finally:
            process.terminate()


if __name__ == "__main__":
    calls()
    server()
