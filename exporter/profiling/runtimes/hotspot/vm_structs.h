#pragma once

#include <cstdint>

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// The offsets and sizes that one HotSpot states of itself, in gHotSpotVMStructs and
// gHotSpotVMTypes.
struct JvmLayout {
  int major = 0;
  uint64_t heaps = 0;  // the address of the list of code heaps
  uint64_t call_stub_return = 0;

  struct Counters {
    // Two variables of the JVM, and what they point to.
    uint64_t java_heap, java_heap_at, region, region_at;
    // The first offset is in the heap. The others are in the region of performance counters, or 0.
    uint64_t collections, compilations, unloaded_classes;

    bool are_kept() const { return compilations != 0 && unloaded_classes != 0; }
  } counters{};
  struct Heap {
    uint64_t list_elements, low, high, segment_map, segment_shift, is_used, header_bytes;
  } heap{};
  struct Blob {
    uint64_t name, size, frame_words, frame_complete, code;
  } blob{};
  // From 25, the tables lie outside the blob. `tables` and `metadata` are then pointers, and the
  // offsets are from those.
  struct CompiledMethod {
    uint64_t method, compile_id, original_pc, deoptimize, deoptimize_handle;
    uint64_t tables, pcs_offset, pcs_end_offset, scopes, metadata, metadata_offset;
  } compiled{};
  struct Method {
    uint64_t constant_part, constant_bytes, pool, flags, code_size, name, signature;
    uint64_t pool_bytes, holder, class_name, source_file, symbol_length, symbol_text;
  } method{};

  bool has_outer_tables() const { return major >= 25; }
};

// Throws as RuntimeSupport::attach does.
JvmLayout read_jvm_layout(const LoadedFile& file, RemoteMemory& memory);

// Reads the numbers of HotSpot's compressed tables.
class JvmNumbers {
 public:
  JvmNumbers(const JvmLayout& layout, RemoteMemory& memory, uint64_t address)
      : memory_(memory), address_(address), least_byte_(layout.major >= 21 ? 1 : 0) {}

  uint8_t byte() { return memory_.at<uint8_t>(address_++); }
  uint32_t number();
  int32_t signed_number() {
    const uint32_t value = number();
    return static_cast<int32_t>(value >> 1) ^ -static_cast<int32_t>(value & 1);
  }

 private:
  RemoteMemory& memory_;
  uint64_t address_;
  uint32_t least_byte_;  // newer releases never write a zero
};

}  // namespace pmuscope
