"""Rate limits, waking a loop early, and a log that a flood can't fill."""

import logging
import math
import time

import trio

LOG_LINES_PER_S = 0.2
LOG_BURST = 40

logger = logging.getLogger("lanplay.net")
# With no handler at all, logging prints warnings on stderr, across the game's screen.
logger.addHandler(logging.NullHandler())


class Budget:
    """A token bucket. The caller passes the time."""

    def __init__(self, per_s: float, burst: float) -> None:
        self._per_s = per_s
        self._burst = burst
        self._tokens = burst
        self._counted_at = -math.inf

    def spend(self, amount: float, now: float) -> float:
        """Spend, into debt if need be. Returns the seconds until the debt is paid."""
        tokens = self._tokens + (now - self._counted_at) * self._per_s
        self._tokens = min(tokens, self._burst) - amount
        self._counted_at = now
        return 0.0 if self._tokens >= 0 else -self._tokens / self._per_s

    def allows(self, now: float) -> bool:
        """Spend one token if there is one."""
        if self.spend(1, now):
            self._tokens += 1
            return False
        return True


class Bell:
    """Wakes one task. A ring while nobody waits is kept for the next wait."""

    def __init__(self) -> None:
        self._rung = trio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self) -> None:
        await self._rung.wait()
        self._rung = trio.Event()


_log_budgets: dict[str, Budget] = {}


def log(template: str, *values: object) -> None:
    """Each template has its own budget, so one noisy event can't hide the others."""
    budget = _log_budgets.setdefault(template, Budget(LOG_LINES_PER_S, LOG_BURST))
    if budget.allows(time.monotonic()):
        logger.info(template, *values)


def short(key: bytes) -> str:
    return key[:4].hex()
