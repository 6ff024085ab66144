"""Timing, and rows of Markdown tables."""

import time
from statistics import median


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" + "|---:" * (len(names) - 1) + "|")


def against(ratio: float, *, most: float = float("inf"), least: float = 0) -> str:
    shown = f"{ratio:,.0f}×" if ratio > 100 else f"{ratio:.2f}×"
    return shown if least <= ratio <= most else f"**{shown}, missed**"


def medians(*works, rounds: int) -> list[float]:
    """Seconds for each piece of work. They take turns, so that a busy moment hits them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]
