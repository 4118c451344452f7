"""Pen strokes for the room's tests, on a pad of 280 by 280."""

import gzip
import json

import numpy as np


def line(*points):
    return np.reshape(points, (-1, 2)).tolist()


def arc(x, y, across, down, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 20))
    return np.c_[x + across * np.cos(angles), y + down * np.sin(angles)].tolist()


SKETCHES = {
    "0": [arc(140, 140, 60, 95)],
    "1": [line(145, 40, 135, 240)],
    "7": [line(70, 50, 210, 50, 120, 240)],
    "cat": [
        arc(140, 160, 80, 70),
        line(75, 120, 80, 45, 125, 90),
        line(155, 90, 200, 45, 205, 120),
    ],
    "house": [line(60, 130, 60, 240, 220, 240, 220, 130, 140, 40, 60, 130, 220, 130)],
    "star": [line(140, 30, 205, 240, 35, 105, 245, 105, 75, 240, 140, 30)],
    "train": [line(30, 90, 250, 90, 250, 170, 30, 170, 30, 90), arc(80, 195, 22, 22)],
}


def sketch(name, seed=0):
    """By a slightly different hand for each seed."""
    lean = np.eye(2) + np.random.default_rng(seed).normal(0, 0.04, (2, 2))
    return [((np.array(stroke) - 140) @ lean + 140).round(1).tolist() for stroke in SKETCHES[name]]


def pen_digits(folder):
    """Real strokes, as {writer: {label: [strokes, ...]}}."""
    writers = {}
    with gzip.open(folder / "strokes.jsonl.gz") as file:
        for digit in map(json.loads, file):
            own = writers.setdefault(digit["writer"], {})
            own.setdefault(digit["label"], []).append(digit["strokes"])
    return writers
