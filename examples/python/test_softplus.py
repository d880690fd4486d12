"""Tests softplus against values that lemmacheck certified. It needs only pytest. The file came from:

lemmacheck cases 'softplus(x)' --over 'for x in [-100, 100]' > softplus.jsonl
"""

import json
from pathlib import Path

from softplus import naive_softplus, softplus

CASES = [json.loads(line) for line in Path(__file__).with_name("softplus.jsonl").read_text().splitlines()]


def failures(function, rel=1e-14):
    wrong = []
    for case in CASES:
        x, lo, hi = float(case["input"]["x"]), float(case["lo"]), float(case["hi"])
        got = function(x)
        if not lo - rel * abs(lo) <= got <= hi + rel * abs(hi):
            wrong.append(f"at x = {x} it gives {got}, not {lo}")
    return wrong


def test_softplus():
    assert CASES and failures(softplus) == []


def test_the_naive_softplus_is_caught():
    assert failures(naive_softplus) != []
