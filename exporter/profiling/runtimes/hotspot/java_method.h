#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "profiling/runtimes/hotspot/turnover.h"

namespace pmuscope {

// It is gone when its class has been unloaded. Its function's lines are by the index in its
// bytecode.
struct JavaMethod : WatchedInJvm {
  SharedFunction function;
  uint64_t code_bytes = 0;
};

// Throws Unreadable.
std::shared_ptr<JavaMethod> read_java_method(const JvmLayout& layout, uint64_t address,
                                             RemoteMemory& memory, bool wants_lines);

// The form that a JVM's perf map has: "long shop.Cart.total(int, java.lang.String)". The arguments
// are as in a class file. Throws Unreadable.
std::string java_method_name(std::string_view klass, std::string_view name,
                             std::string_view signature);

}  // namespace pmuscope
