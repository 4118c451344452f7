"""Run a race in a process of its own, which gives way to everything else on the computer."""

from collections.abc import Callable
from contextlib import closing

from knn_core.errors import InputError
from knn_core.teaching.child import Child, serve
from knn_core.teaching.race import Contest, Finish, Lap, race

REPORT_SECONDS = 0.2


def race_apart(contest: Contest, watch: Callable[[Lap | None], None]) -> Finish:
    """`watch` is given each lap, or None while none comes. By raising, it ends the process."""
    with closing(Child(__name__, low_priority=True)) as child:
        child.send(contest)
        while True:
            try:
                event = child.receive(REPORT_SECONDS)
            except TimeoutError:
                event = None
            except EOFError:
                raise InputError(
                    "The race ended early, perhaps short of memory. Start it again, or use fewer "
                    "rows."
                ) from None
            if isinstance(event, Finish):
                return event
            watch(event)


if __name__ == "__main__":
    serve(race)
