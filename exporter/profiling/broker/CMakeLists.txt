pkg_check_modules(libseccomp REQUIRED IMPORTED_TARGET GLOBAL libseccomp)

pmuscope_module(pmuscope_profiling_runtimes)
target_link_libraries(${module} PRIVATE PkgConfig::libseccomp)
