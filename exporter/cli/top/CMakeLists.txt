pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET GLOBAL ncursesw)
pmuscope_module(pmuscope_cli_results pmuscope_cli_target)
target_link_libraries(${module} PRIVATE PkgConfig::ncurses)
