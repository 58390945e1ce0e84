# The folders depend one way: names.* uses kubernetes/ and containers/, which use cgroups/ and api/.
# programs/ uses none of them.
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)
find_package(nlohmann_json REQUIRED)
pmuscope_module(pmuscope_base)
target_link_libraries(${module} PRIVATE
  Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json)
# Beast is slow to compile, so a change to another file must not compile it again.
set_source_files_properties(api/api_client.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
