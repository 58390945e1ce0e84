pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
pkg_check_modules(liblzma REQUIRED IMPORTED_TARGET GLOBAL liblzma)
find_package(ZLIB REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
# Only its headers: the library is loaded when it is needed.
find_path(CAPSTONE_INCLUDE capstone/capstone.h REQUIRED)

pmuscope_module(symbols pmuscope_base pmuscope_model)
target_include_directories(pmuscope_symbols SYSTEM PRIVATE ${CAPSTONE_INCLUDE})
target_link_libraries(pmuscope_symbols PRIVATE
  PkgConfig::libelf PkgConfig::libdw PkgConfig::liblzma ZLIB::ZLIB ${IBERTY_LIBRARY} ${CMAKE_DL_LIBS})
