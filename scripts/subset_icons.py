"""Rebuild knn_ui/web/icons.woff2: `python -m scripts.subset_icons`.

Streamlit has every browser load its 4,000 icons. The server sends this part of that font instead.
Run it after using a new icon, or after moving to another version of Streamlit.
"""

import re
import string
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from knn_ui.runtime.static_files import ALL_ICONS, STREAMLIT, WEB

ROOT = Path(__file__).parents[1]
ICONS = WEB / "icons.woff2"
LETTERS = string.ascii_lowercase + string.digits + "_"


def named_icons() -> set[str]:
    """Those that our source or Streamlit's names as `:material/name:`."""
    sources = [*ROOT.glob("knn_ui/**/*.py"), *ROOT.glob("pages/*.py"), *STREAMLIT.glob("js/*.js")]
    return _found(r":material/(\w+):", sources)


def quoted_words() -> set[str]:
    """Streamlit's scripts name some icons by a bare string, so any of these may be one."""
    return _found(r"""["'`](\w+)["'`]""", list(STREAMLIT.glob("js/*.js")))


def _found(pattern: str, files: list[Path]) -> set[str]:
    return {word for file in files for word in re.findall(pattern, file.read_text("utf-8"))}


def glyphs_by_name(font: TTFont) -> dict[str, str]:
    """An icon is a ligature: one glyph that stands in for the letters of its name."""
    letter_of = {font.getBestCmap()[ord(letter)]: letter for letter in LETTERS}
    glyphs = {}
    for lookup in font["GSUB"].table.LookupList.Lookup:
        for table in lookup.SubTable:
            for first, ligatures in getattr(table, "ExtSubTable", table).ligatures.items():
                for ligature in ligatures:
                    name = "".join(letter_of[glyph] for glyph in [first, *ligature.Component])
                    glyphs[name] = ligature.LigGlyph
    return glyphs


def main() -> None:
    font = TTFont(ALL_ICONS, recalcTimestamp=False)
    wanted = named_icons() | quoted_words()
    glyphs = {glyph for name, glyph in glyphs_by_name(font).items() if name in wanted}
    subsetter = subset.Subsetter(subset.Options(layout_closure=False, layout_features=["*"]))
    subsetter.populate(glyphs=glyphs, text=LETTERS)
    subsetter.subset(font)
    font.save(ICONS)
    print(f"{len(glyphs)} icons in {ICONS.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
