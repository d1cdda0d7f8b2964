"""Decides when a cold run must settle a test, in place of one forked from a started interpreter."""

from judge.model import MIB, Limits, RunResult, Stop

_NEAR = 0.8  # a run is near a time limit from this share of it, up to the inverse
_NEAR_S = 0.05
_NEAR_BYTES = 4 * MIB


def clear_miss_s(limits: Limits) -> float:
    """The CPU time past which a cold run would be over the time limit too."""
    return limits.time_s / _NEAR + _NEAR_S


def needs_cold_run(result: RunResult, limits: Limits) -> bool:
    """Whether a forked run ended so that a small difference from a cold one could change its verdict."""
    if result.stop is Stop.CANCELLED or result.cpu_s > clear_miss_s(limits):
        return False
    is_near_time_limit = result.cpu_s > limits.time_s * _NEAR - _NEAR_S
    if result.stop is Stop.OUTPUT:
        return is_near_time_limit
    return (
        result.stop is not None
        or result.signal is not None
        or is_near_time_limit
        or result.wall_s > limits.wall_s * _NEAR
        or result.memory_bytes > limits.memory_mib * MIB - _NEAR_BYTES
    )
