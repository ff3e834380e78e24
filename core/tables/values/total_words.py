"""The words for a total, as a row's label or a column's name. Each is a pattern, in lower case."""

TOTAL = r"(grand |sub[- ]?|sous-)?totals?|totale|totaal|gesamt(ergebnis|summe)?"
SUM = rf"{TOTAL}|sum|suma|(zwischen)?summe|somme"  # “Sum of deaths” names a part, and not the whole
GROUP_SUM = rf"{SUM}|ergebnis"  # beside a group's name. Alone, it means “result”.
EVERYONE = r"all|overall|alle|insgesamt|tous|todos"
TOGETHER = r"both|combined|pooled"  # as often a group of its own
