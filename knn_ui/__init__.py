"""What the pages share: their frame, controls, views and runtime, and the launcher."""

from pathlib import Path

PACKAGE = Path(__file__).parent
APP = PACKAGE / "app" if (PACKAGE / "app").is_dir() else PACKAGE.parent  # a wheel, or a checkout
