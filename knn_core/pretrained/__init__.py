"""Pretrained models: their download and check, and the features that they have computed."""
