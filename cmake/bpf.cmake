pkg_check_modules(libbpf REQUIRED IMPORTED_TARGET GLOBAL libbpf)
if(libbpf_VERSION VERSION_LESS 1.0)
  message(FATAL_ERROR "pmuscope needs libbpf 1.0 or later, and this system has ${libbpf_VERSION}. "
    "Build it on Debian 12 or 13, or use the container image: see docs/install.md.")
endif()

find_program(BPF_CLANG NAMES clang-16 clang-17 clang-18 clang-19 clang-15 clang-14 clang REQUIRED
  NO_CMAKE_FIND_ROOT_PATH)
# Ubuntu's bpftool on PATH is a wrapper that works only with the running kernel's own package.
file(GLOB ubuntu_tool_dirs /usr/lib/linux-tools/*)
find_program(BPFTOOL bpftool HINTS ${ubuntu_tool_dirs} PATHS /usr/sbin REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# The programs use no architecture's registers, so the build host's headers serve every target.
file(GLOB host_asm_dir /usr/include/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)
set(BPF_FLAGS -target bpf -mcpu=v2 -O2 -g -Wall -Wextra -Wno-unused-parameter -Werror
  -I${PROJECT_SOURCE_DIR} -fdebug-prefix-map=${PROJECT_SOURCE_DIR}=. -idirafter ${host_asm_dir}/)

# pmuscope_bpf(TARGET SOURCE) compiles NAME.bpf.c and lets TARGET include "NAME.skel.h".
function(pmuscope_bpf target source)
  cmake_path(GET source STEM name)
  set(out ${PROJECT_BINARY_DIR}/skeletons)
  file(MAKE_DIRECTORY ${out})
  add_custom_command(OUTPUT ${out}/${name}.skel.h
    COMMAND ${BPF_CLANG} ${BPF_FLAGS} -MD -MF ${name}.d -MT ${out}/${name}.skel.h -c ${source} -o ${name}.full.o
    COMMAND ${BPFTOOL} gen object ${name}.o ${name}.full.o
    COMMAND ${BPFTOOL} gen skeleton ${name}.o name ${name}_bpf > ${out}/${name}.skel.h
    DEPENDS ${source} DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.d
    COMMENT "Building the BPF skeleton ${name}.skel.h")
  target_sources(${target} PRIVATE ${out}/${name}.skel.h)
  target_include_directories(${target} SYSTEM PRIVATE ${out})
  target_link_libraries(${target} PRIVATE PkgConfig::libbpf)
endfunction()
