"""How well each kind of likeness ranks duplicate questions above other pairs.

    python -m tests.benchmarks.look_alikes PAIRS.tsv

The file has the columns score, q1 and q2, as the question pairs of SemEval-2016 Task 1 do.
Exits with 1 when meaning misses its goal.
"""

import argparse
import csv
from itertools import groupby
from pathlib import Path

from packs.rules.hints import meaning, wording

DUPLICATE_FROM = 4
MEANING_GOAL = 0.75


def average_precision(scores, duplicates):
    """Pairs with one score are taken together, so that the file's order cannot help."""
    ranked = sorted(zip(scores, duplicates, strict=True), reverse=True)
    seen = found = total = 0
    for _, tied in groupby(ranked, key=lambda pair: pair[0]):
        hits = [duplicate for _, duplicate in tied]
        seen, found = seen + len(hits), found + sum(hits)
        total += sum(hits) * found / seen
    return total / found


def report(kind, scores, threshold, duplicates):
    shown = [duplicate for score, duplicate in zip(scores, duplicates, strict=True) if score >= threshold]
    precision = average_precision(scores, duplicates)
    print(
        f"{kind}: average precision {precision:.3f}; at {threshold}, {sum(shown)} of {len(shown)} are right"
    )
    return precision


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    with parser.parse_args().pairs.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    duplicates = [float(row["score"]) >= DUPLICATE_FROM for row in rows]
    first, second = [row["q1"] for row in rows], [row["q2"] for row in rows]
    print(f"{len(rows)} pairs, {sum(duplicates)} of them duplicates")

    report("wording", list(map(wording.likeness, first, second)), wording.ALIKE, duplicates)
    encoder = meaning.Encoder()
    scores = list(map(meaning.likeness, map(encoder.encode, first), map(encoder.encode, second)))
    return report("meaning", scores, meaning.ALIKE, duplicates) < MEANING_GOAL


if __name__ == "__main__":
    raise SystemExit(main())
