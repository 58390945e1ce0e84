find_library(PFM_LIBRARY pfm REQUIRED)
pmuscope_module(events pmuscope_base pmuscope_sources)
target_link_libraries(pmuscope_events PRIVATE ${PFM_LIBRARY})
