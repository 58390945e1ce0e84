pmuscope_module(budget pmuscope_base)
