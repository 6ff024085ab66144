"""Reads a user's predictions, expression matrices and other tables.

One rule holds throughout (`choices`): take the user's answer, or go by evidence, or ask.

From bytes to a table of text:
    text_file           reads a file, unzips it and decodes it
    delimited, workbook a CSV or TSV file; an xlsx workbook
    table, table_file   the `Table` and its header; `read_table`, for either kind of file
From text to values:
    number_text         one number, with a decimal comma or a percent sign
    cell_values         a column of labels or of scores
    missing_values      empty cells, and words such as NA
    repeats             rows of one patient, or of one sample under several settings
A file of predictions:
    predictions         `read_predictions`
    probabilities       a column for each class; the probability of the predicted class
    score_meaning       which class a high score points to, and on what scale
    matching            which class a predicted label stands for
    interpretation      for lesson 10's panel: the task, the positive class and the patients,
                        with `column_choice` and `name_evidence`
An expression matrix:
    expression          `read_expression`, with `expression_files` (GEO), `expression_names`
                        (which samples match) and `expression_values` (which columns are genes)
"""
