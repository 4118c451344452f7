"""The pretrained model behind the `dinov2` features: its weights, its network and its results."""
