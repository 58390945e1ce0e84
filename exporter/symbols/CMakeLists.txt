pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
pmuscope_module(symbols pmuscope_base pmuscope_model)
target_link_libraries(pmuscope_symbols PRIVATE PkgConfig::libelf)
