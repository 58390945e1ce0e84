pmuscope_module(ledger pmuscope_base)
