"""The room, in which a class draws the training set. These are its rules, without any server.

`drawings` turns pen strokes into images, `wall` classifies them by each other, `lecture_room` keeps
track of one room's phones, and `directory` of all rooms. Nothing here touches the disk.
"""
