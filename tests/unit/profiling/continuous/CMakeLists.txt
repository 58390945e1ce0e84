pmuscope_tests(unit_profiling_continuous pmuscope_server_pages)
# The profile's rates are tested beside the real counting, on counting's fake kernel.
file(GLOB fakes CONFIGURE_DEPENDS ../../counting/engine/fake_*.cpp)
target_sources(unit_profiling_continuous_tests PRIVATE ${fakes})
