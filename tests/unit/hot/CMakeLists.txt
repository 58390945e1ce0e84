pmuscope_tests(unit_hot pmuscope_hot)
