"""Bounds on estimates, which follow from their numbers of samples."""

import math

# A normally distributed estimate is further from the truth than this once in 150,000 runs.
STANDARD_ERRORS = 4.5


def share_bound(share: float, samples: float) -> float:
    """How far an estimate of this share may be off, from so many independent samples."""
    return STANDARD_ERRORS * math.sqrt(share * (1 - share) / samples)


def count_bound(count: float, samples: float) -> float:
    """How far an estimate of this count may be off, from so many independent samples."""
    return STANDARD_ERRORS * count / math.sqrt(samples)


def assert_share(found: float, expected: float, samples: float) -> None:
    bound = share_bound(expected, samples)
    print(f"{found:.3f} of {samples:.0f} samples, for {expected} within {bound:.3f}")
    assert abs(found - expected) <= bound


def assert_share_at_least(found: float, least: float, samples: float) -> None:
    bound = share_bound(least, samples)
    print(f"{found:.3f} of {samples:.0f} samples, for at least {least} less {bound:.3f}")
    assert found >= least - bound
