#pragma once

#include <cstdint>
#include <string>

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// Ruby does not describe its layout, so these offsets come from the source of each release.
struct RubyLayout {
  int minor = 0;
  uint16_t frame_bytes = 0;
  // In the body of an instruction sequence.
  int64_t line_entries = 0;
  int64_t local_sequence = 0;
  uint64_t singleton_flag = 0;
};

// The offsets that all those releases share.
namespace ruby {
enum Sequence { kBody = 16 };
enum Body { kSize = 4, kCode = 8, kPath = 64, kBaseLabel = 72, kLabel = 80, kFirstLine = 88 };
enum MethodEntry { kDefinition = 16, kOwner = 32 };
constexpr int kBodyOfDefinition = 8;  // an instruction sequence, or a C function

// The low bits of an internal object's flags give its type.
constexpr uint16_t kInternalTypeMask = 0xf01f;
enum InternalType { kSpecialVariables = 0x201a, kMethodEntry = 0x601a, kSequence = 0x701a };
}  // namespace ruby

// Reads the objects that name a frame. The functions throw Unreadable.
class RubyObjects {
 public:
  RubyObjects(const RubyLayout& layout, uint64_t object_class, RemoteMemory& memory);

  // `method` is the frame's method entry, or anything else if it has none. The function's lines are
  // by the index of a word of its bytecode.
  ScriptFunction function(uint64_t sequence, uint64_t method, RemoteMemory& memory,
                          bool wants_lines) const;

 private:
  std::string string(uint64_t object, RemoteMemory& memory) const;
  std::string path(uint64_t object, RemoteMemory& memory) const;
  std::string class_name(uint64_t klass, RemoteMemory& memory) const;
  std::string method_prefix(uint64_t method, uint64_t sequence, RemoteMemory& memory) const;
  LineTable lines(uint64_t body, RemoteMemory& memory) const;

  RubyLayout layout_;
  // Ruby 3.1 keeps these two among a class's instance variables, whose ids differ between builds.
  uint64_t name_id_ = 0;
  uint64_t attached_id_ = 0;
};

}  // namespace pmuscope
