"""The settings that go back to their defaults when something that they refer to changes."""

OF_ROWS = dict.fromkeys(["row", "test_row", "training_row", "cell", "i", "j"])  # they number rows
OF_FILE = OF_ROWS | dict.fromkeys(["train", "test", "across", "up", "threshold", "pick"])
OF_DATASET = OF_FILE | dict.fromkeys(["features", "components", "model"])
