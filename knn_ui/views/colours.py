"""One colour per class, the same on every page."""

# M. Petroff's ten colours, chosen to stay apart with colour-vision deficiencies.
PALETTE = "#3f90da #ffa90e #bd1f01 #94a4a2 #832db6 #a96b59 #e76300 #b9ac70 #717581 #92dadd".split()  # noqa: SIM905
BLUE, ORANGE, RED, GREY, PURPLE, BROWN, DARK_ORANGE, OLIVE, SLATE, CYAN = PALETTE
LIGHT = 120  # of 255; on a brighter colour, black text reads better than white


def of_class(label: int) -> str:
    return PALETTE[label % len(PALETTE)]


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def faded(colour: str, opacity: float) -> str:
    return f"rgba{(*rgb(colour), opacity)}"


def text_on(colour: str) -> str:
    red, green, blue = rgb(colour)
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue  # as the eye weighs them
    return "#000" if brightness > LIGHT else "#fff"


LABEL_STYLE = "".join(
    f".label.c{number} {{ background: {colour}; color: {text_on(colour)}; }}"
    for number, colour in enumerate(PALETTE)
)
