# The tests of diff and stat share this folder's saved results, and so its program too.
pmuscope_tests(unit_cli_results pmuscope_cli_diff pmuscope_cli_stat)
file(GLOB other_sources CONFIGURE_DEPENDS ../diff/*.cpp ../stat/*.cpp)
target_sources(unit_cli_results_tests PRIVATE ${other_sources})
