"""Users' own files as datasets: tables, ZIPs of images and NumPy archives.

A table takes this way, which is also the order to read in:

    options, grid         from bytes to named columns, through delimited, arff, orange or workbook
    margins               remarks and totals, which are no rows
    numerals, cells       one cell and one column, as numbers or as text
    roles, target, leaks  what each column is for
    values, categories    features, and those of a file that must match them
    labelled, assembly    labels, a test file, and the dataset
    table_file            `read_table`, which joins these steps
"""
