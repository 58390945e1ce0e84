pmuscope_module()
