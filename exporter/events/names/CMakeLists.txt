find_library(PFM_LIBRARY pfm REQUIRED)
pmuscope_module(pmuscope_base pmuscope_events_plan)
target_link_libraries(${module} PRIVATE ${PFM_LIBRARY})
