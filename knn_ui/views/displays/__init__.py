"""How each kind of data is shown. `knn_core.kinds` knows its features and reads its queries."""

from knn_core.data.dataset import Dataset
from knn_ui.views.displays.display import Display
from knn_ui.views.displays.picture_display import PictureDisplay
from knn_ui.views.displays.table_display import TableDisplay
from knn_ui.views.displays.text_display import TextDisplay

DISPLAYS: dict[str, type[Display]] = {
    "table": TableDisplay,
    "pictures": PictureDisplay,
    "digits": PictureDisplay,
    "text": TextDisplay,
}


def of(data: Dataset) -> Display:
    return DISPLAYS[data.kind](data)
