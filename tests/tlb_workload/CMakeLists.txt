add_executable(tlb_workload tlb_workload.cpp)
# Its counts must not depend on the build type, and profiles of it need function names.
target_compile_options(tlb_workload PRIVATE -O2 -g1 -fno-omit-frame-pointer -fno-sanitize=all)
target_include_directories(tlb_workload PRIVATE ${PROJECT_SOURCE_DIR}/exporter)
