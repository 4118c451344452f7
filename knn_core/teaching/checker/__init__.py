"""Check students' CS231n classifiers. Only the command line uses this, never a web page.

`check` leads: it takes inputs from `cases`, has `student` run them in `student_process`,
lets `judge` compare the answers, and explains a failure with `shrink` and `hints`.
"""
