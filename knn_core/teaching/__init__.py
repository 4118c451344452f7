"""What exists to be shown in class: the race, toy data and the lessons."""
