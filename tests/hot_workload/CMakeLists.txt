add_executable(hot_workload hot_workload.cpp)
# Its functions must not be inlined or merged, and profiles of it need frame pointers.
target_compile_options(hot_workload PRIVATE -O0 -falign-functions=64 -U_FORTIFY_SOURCE -fno-sanitize=all)
