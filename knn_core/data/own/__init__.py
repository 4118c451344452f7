"""Users' own files as datasets: tables, ZIPs of images and NumPy archives.

A table takes this way, which is also the order to read in:

    options, sheet     from bytes to named columns, through delimited, arff or workbook
    cells              one column, as numbers or as text
    roles, target      what each column is for
    values, labelled   features and labels, with those of a test file
    table              `read_table`, which joins these steps
"""
