"""The cost cap of a whole run, shared by all its models and threads."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from nations_royale_env.errors import InputError, quoted
from nations_royale_env.llm.failures import CostCapReached


class Budget:
    """Holds back, for each request under way, the cost of that model's dearest one so far.

    The cap can thus be passed only by a first request, or by what requests cost beyond the dearest.
    """

    def __init__(self, cap_usd: float | None) -> None:
        if cap_usd is not None and not (isinstance(cap_usd, int | float) and cap_usd >= 0):
            raise InputError(f"the cost cap must be 0 dollars or more, not {quoted(cap_usd)}")
        self.cap_usd = cap_usd
        self.spent_usd = 0.0
        self._dearest: dict[str, float] = {}
        self._held: list[float] = []
        self._change = threading.Condition()

    def count(self, model: str, cost_usd: float | None) -> None:
        if cost_usd is not None:
            with self._change:
                self.spent_usd += cost_usd
                self._dearest[model] = max(cost_usd, self._dearest.get(model, 0))

    @contextmanager
    def room_for(self, model: str) -> Iterator[None]:
        """Wait until one more request fits under the cap. Count its cost before leaving."""
        cap = self.cap_usd
        if cap is None:
            yield
            return

        def fits() -> bool:
            ahead = sum(self._held) + self._dearest.get(model, 0)
            return self.spent_usd < cap and self.spent_usd + ahead <= cap

        with self._change:
            self._change.wait_for(lambda: fits() or not self._held)
            if not fits():
                raise CostCapReached(
                    f"stopped at ${self.spent_usd:,.4f} of the ${cap:,g} cost cap; "
                    "raise --max-cost and run again to go on"
                )
            # Until a model has a price on record, nothing else starts beside it.
            held = self._dearest.get(model, math.inf)
            self._held.append(held)
        try:
            yield
        finally:
            with self._change:
                self._held.remove(held)
                self._change.notify_all()
