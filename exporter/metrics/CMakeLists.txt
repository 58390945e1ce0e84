pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
pmuscope_module(metrics pmuscope_base pmuscope_model)
target_link_libraries(pmuscope_metrics PRIVATE PkgConfig::prometheus)
