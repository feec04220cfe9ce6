import argparse
import os
import secrets
import sys
import tempfile

import django


def main():
    parser = argparse.ArgumentParser(prog="make chaos", description="Break servers at random, under load.")
    parser.add_argument("--kills", type=int, default=20, help="how many times to kill -9 (default: 20)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="repeats a run's faults")
    parser.add_argument("--cluster", action="store_true", help="two processes on PostgreSQL and Redis")
    options = parser.parse_args()
    if options.kills < 1:
        parser.error("--kills must be at least 1")

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.faults.chaos.run import run
    from tests.support.services import Postgres, Redis

    if options.cluster and (reason := Postgres.missing() or Redis.missing()):
        parser.error(reason)
    print(f"seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory(prefix="agentsite-chaos-") as folder:
        report = run(
            folder, options.kills, options.seed, options.cluster, lambda line: print(line, flush=True)
        )
    print(report)
    return 1 if report.problems else 0


if __name__ == "__main__":
    sys.exit(main())
