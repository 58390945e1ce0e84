pmuscope_module(model)
