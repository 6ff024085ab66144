"""`make bench` runs every part, and `make bench ONLY="panels computing"` some of them."""

import argparse
import importlib
import os
import platform

PARTS = ("panels", "computing", "scale", "files", "lessons", "grading", "finish", "site")

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
wanted = parser.parse_args().parts or PARTS
if unknown := set(wanted) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

os.environ["TQDM_DISABLE"] = "1"  # a bar would break up the tables
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores", end=", ")
print(f"Python {platform.python_version()}")
for part in wanted:
    print(f"\n## {part}\n", flush=True)
    importlib.import_module(f"benchmarks.{part}").main()
