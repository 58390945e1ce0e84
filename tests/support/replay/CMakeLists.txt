add_library(replay_support STATIC recorded_run.cpp replay.cpp)
target_compile_definitions(replay_support PRIVATE
  RECORDINGS_DIR="${PROJECT_SOURCE_DIR}/tests/unit/profiling/replay/recordings")
target_link_libraries(replay_support PUBLIC test_support pmuscope_profiling_symbolizer)
