#include "profiling/runtimes/hotspot/vm_structs.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxVmEntries = 4096;  // each table has about 800
constexpr size_t kMaxVmNameBytes = 64;
constexpr std::string_view kWantedVmTypes =
    "Abstract_VM_Version Universe CollectedHeap PerfMemory CodeCache CodeHeap VirtualSpace "
    "HeapBlock "
    "HeapBlock::Header "
    "GrowableArray<int> StubRoutines CodeBlob CompiledMethod nmethod Method ConstMethod "
    "ConstantPool Klass InstanceKlass Symbol";

// Each field's offset, or its address if it is static, as "Type::field". A type's size is "Type".
class VmTables {
 public:
  VmTables(const LoadedFile& file, RemoteMemory& memory) : file_(file), memory_(memory) {
    const uint64_t field = stated("StructEntryFieldNameOffset");
    const uint64_t is_static = stated("StructEntryIsStaticOffset");
    const uint64_t address = stated("StructEntryAddressOffset");
    const uint64_t offset = stated("StructEntryOffsetOffset");
    each_entry("Struct", [&](const std::string& type, uint64_t entry) {
      values_[type + "::" + memory.c_string(memory.word(entry + field), kMaxVmNameBytes)] =
          memory.word(entry + (memory.at<int32_t>(entry + is_static) != 0 ? address : offset));
    });
    const uint64_t size = stated("TypeEntrySizeOffset");
    each_entry("Type", [&](const std::string& type, uint64_t entry) {
      values_[type] = memory.word(entry + size);
    });
  }

  std::optional<uint64_t> find(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  uint64_t stated(const std::string& name) {
    return memory_.word(file_.symbol("gHotSpotVM" + name));
  }

  void each_entry(const std::string& table, const auto& take) {
    const uint64_t stride = stated(table + "EntryArrayStride");
    const uint64_t name_offset = stated(table + "EntryTypeNameOffset");
    uint64_t entry = stated(table + "s");
    for (size_t i = 0; i < kMaxVmEntries; ++i, entry += stride) {
      const uint64_t name = memory_.word(entry + name_offset);
      if (name == 0) return;
      const std::string type = memory_.c_string(name, kMaxVmNameBytes);
      if (is_one_of(kWantedVmTypes, type)) take(type, entry);
    }
  }

  const LoadedFile& file_;
  RemoteMemory& memory_;
  std::map<std::string, uint64_t> values_;
};

// The region has the format of the files in /tmp/hsperfdata_*, which is the same in all releases.
void find_counters(JvmLayout::Counters& counters, RemoteMemory& memory) {
  enum Header { kIsComplete = 7, kFirstEntry = 24, kEntries = 28 };
  enum Entry { kName = 4, kValue = 16 };
  counters.java_heap_at = memory.word(counters.java_heap);
  const uint64_t region = counters.region_at = memory.word(counters.region);
  require_sense(counters.java_heap_at != 0);
  if (region == 0) return;
  require_sense(memory.at<uint8_t>(region + kIsComplete) != 0);
  const auto field = [&](uint64_t offset) { return memory.at<uint32_t>(region + offset); };
  uint64_t entry = field(kFirstEntry);
  for (size_t i = std::min<size_t>(field(kEntries), kMaxVmEntries); i > 0;
       --i, entry += field(entry)) {
    const std::string name =
        memory.c_string(region + entry + field(entry + kName), kMaxVmNameBytes);
    if (name == "sun.ci.totalCompiles") counters.compilations = entry + field(entry + kValue);
    if (name == "java.cls.unloadedClasses")
      counters.unloaded_classes = entry + field(entry + kValue);
  }
}

}  // namespace

JvmLayout read_jvm_layout(const LoadedFile& file, RemoteMemory& memory) {
  if (file.symbol("gHotSpotVMStructs") == 0) throw Unsupported{"a JVM other than HotSpot"};
  const VmTables tables(file, memory);
  // The tables may have been read while they were being filled in.
  const auto at = [&](const std::string& name) {
    if (const auto value = tables.find(name)) return *value;
    throw Unreadable();
  };
  JvmLayout layout{.call_stub_return = memory.word(at("StubRoutines::_call_stub_return_address"))};
  // By the time that it has this stub, the JVM has set its version and made its code heaps.
  require_sense(layout.call_stub_return != 0);
  // Java 8 states 25 here, as the number of its JVM, but has only one code heap.
  const int major = tables.find("CodeCache::_heaps")
                        ? memory.at<int32_t>(at("Abstract_VM_Version::_vm_major_version"))
                        : 8;
  if (major != 11 && major != 17 && major != 21 && major != 25)
    throw Unsupported{fmt::format("Java {}", major)};
  layout.major = major;
  layout.heaps = at("CodeCache::_heaps");
  layout.counters = {.java_heap = at("Universe::_collectedHeap"),
                     .region = at("PerfMemory::_start"),
                     .collections = at("CollectedHeap::_total_collections")};
  find_counters(layout.counters, memory);

  const uint64_t reserved = at("CodeHeap::_memory");
  layout.heap = {at("GrowableArray<int>::_data"),
                 reserved + at("VirtualSpace::_low_boundary"),
                 reserved + at("VirtualSpace::_high_boundary"),
                 at("CodeHeap::_segmap") + at("VirtualSpace::_low"),
                 at("CodeHeap::_log2_segment_size"),
                 at("HeapBlock::Header::_used"),
                 at("HeapBlock")};
  const bool is_outer = layout.has_outer_tables();
  layout.blob = {at("CodeBlob::_name"), at("CodeBlob::_size"), at("CodeBlob::_frame_size"),
                 at("CodeBlob::_frame_complete_offset"),
                 at(is_outer ? "CodeBlob::_code_offset" : "CodeBlob::_code_begin")};
  layout.compiled = {
      .method = at(is_outer ? "nmethod::_method" : "CompiledMethod::_method"),
      .compile_id = at("nmethod::_compile_id"),
      .original_pc = at("nmethod::_orig_pc_offset"),
      .deoptimize =
          at(is_outer ? "nmethod::_deopt_handler_offset" : "CompiledMethod::_deopt_handler_begin"),
      .deoptimize_handle = at(is_outer ? "nmethod::_deopt_mh_handler_offset"
                                       : "CompiledMethod::_deopt_mh_handler_begin"),
      .tables = is_outer ? at("nmethod::_immutable_data") : 0,
      .pcs_offset = at("nmethod::_scopes_pcs_offset"),
      .pcs_end_offset =
          at(is_outer ? "nmethod::_scopes_data_offset" : "nmethod::_dependencies_offset"),
      .scopes =
          at(is_outer ? "nmethod::_scopes_data_offset" : "CompiledMethod::_scopes_data_begin"),
      .metadata = is_outer ? at("CodeBlob::_mutable_data") : 0,
      .metadata_offset = at(is_outer ? "CodeBlob::_relocation_size" : "nmethod::_metadata_offset")};
  layout.method = {at("Method::_constMethod"),
                   at("ConstMethod"),
                   at("ConstMethod::_constants"),
                   at(major >= 21 ? "ConstMethod::_flags._flags" : "ConstMethod::_flags"),
                   at("ConstMethod::_code_size"),
                   at("ConstMethod::_name_index"),
                   at("ConstMethod::_signature_index"),
                   at("ConstantPool"),
                   at("ConstantPool::_pool_holder"),
                   at("Klass::_name"),
                   at(major == 11 ? "InstanceKlass::_source_file_name_index"
                                  : "ConstantPool::_source_file_name_index"),
                   at("Symbol::_length"),
                   at("Symbol::_body")};
  return layout;
}

// A byte below 192 ends the number, and each further byte counts 64 times as much.
uint32_t JvmNumbers::number() {
  uint32_t sum = 0;
  for (int i = 0; i < 5; ++i) {
    const uint32_t next = byte();
    sum += (next - least_byte_) << 6 * i;
    if (next < 192) break;
  }
  return sum;
}

}  // namespace pmuscope
