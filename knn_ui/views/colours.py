"""One colour per class, the same on every page."""

# Eight of M. Petroff's ten colours, chosen to stay apart with colour-vision deficiencies. Indigo
# and yellow stand in for his reds: a red or green class would read as wrong or right.
PALETTE = "#3f90da #ffa90e #832db6 #94a4a2 #a96b59 #92dadd #2e2eda #b9ac70 #717581 #f7ef77".split()  # noqa: SIM905
BLUE, ORANGE, PURPLE, GREY, BROWN, CYAN, INDIGO, OLIVE, SLATE, YELLOW = PALETTE
RED, DARK_ORANGE, GREEN = "#bd1f01", "#e76300", "#009e73"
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
