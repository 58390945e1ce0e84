pmuscope_tests(unit_top pmuscope_top)
