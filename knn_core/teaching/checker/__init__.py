"""Check a student's CS231n classifier. Only the command line uses this, never a web page.

`check` leads: it takes inputs from `cases`, has `student` run them in a child process (`runner`),
lets `judge` compare the answers, and explains a failure with `shrink` and `hints`.
"""
