"""The settings that go back to their defaults when something that they refer to changes."""

# These number rows.
OF_ROWS = dict.fromkeys(["row", "test_row", "training_row", "cell", "i", "j", "neighbour", "query"])
OF_FILE = OF_ROWS | dict.fromkeys(
    ["train", "test", "across", "up", "threshold", "pick", "columns", "find", "work"]
)
OF_DATASET = OF_FILE | dict.fromkeys(["features", "components", "model", "target", "holds"])
