pmuscope_module(events pmuscope_base)
