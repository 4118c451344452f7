"""A question for the room's phones. Each has one answer, which it can change until the reveal."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Poll:
    number: int
    question: str
    choices: tuple[str, ...]
    is_open: bool = True
    right: int | None = None  # the right choice, once it is revealed
    chosen: dict[int, int] = field(default_factory=dict)  # by the phone's number

    def counts(self) -> list[int]:
        """How many phones have made each choice."""
        chosen = list(self.chosen.values())
        return [chosen.count(choice) for choice in range(len(self.choices))]
