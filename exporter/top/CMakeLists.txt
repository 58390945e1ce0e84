pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET GLOBAL ncursesw)
pmuscope_module(top pmuscope_engine pmuscope_subject)
target_link_libraries(pmuscope_top PRIVATE PkgConfig::ncurses)
