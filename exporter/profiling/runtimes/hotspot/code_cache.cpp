#include "profiling/runtimes/hotspot/code_cache.h"

#include <algorithm>

namespace pmuscope {
namespace {

constexpr int32_t kMaxCodeHeaps = 8;
constexpr uint8_t kFreeSegment = 0xff;
constexpr int kMaxSegmentHops = 4096;
constexpr uint64_t kMaxJavaFrameBytes = 1 << 20;
constexpr size_t kMaxJavaInlineDepth = 64;
constexpr size_t kJavaScopeBytes = 320;  // what the calls of one scope usually take in the cache

struct PcDescriptor {
  int32_t offset, scope, objects, flags;
};

}  // namespace

const CodeBlob::Site* CodeBlob::site_from(uint64_t address) const {
  const auto found = std::ranges::lower_bound(sites, address - code, {}, &Site::offset);
  return found == sites.end() ? nullptr : &*found;
}

CodeCache::CodeCache(const JvmLayout& layout, RemoteMemory& memory)
    : layout_(layout), turnover_(layout) {
  const JvmLayout::Heap& in = layout.heap;
  const uint64_t list = memory.word(layout.heaps);
  const int64_t count = memory.at<int32_t>(list);
  require_sense(count > 0 && count <= kMaxCodeHeaps);
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t heap = memory.word(memory.word(list + in.list_elements) + 8 * i);
    heaps_.push_back({memory.word(heap + in.low), memory.word(heap + in.high),
                      memory.word(heap + in.segment_map),
                      memory.at<uint32_t>(heap + in.segment_shift) % 32U});
    low_ = std::min(low_, heaps_.back().low);
    high_ = std::max(high_, heaps_.back().high);
  }
}

// A heap has a byte for each segment, which says how far back to go towards the start of its block.
uint64_t CodeCache::find_blob(uint64_t address, RemoteMemory& memory) const {
  const auto heap = std::ranges::find_if(
      heaps_, [&](const Heap& each) { return address >= each.low && address < each.high; });
  require_sense(heap != heaps_.end());
  uint64_t segment = (address - heap->low) >> heap->segment_shift;
  for (int i = 0; i < kMaxSegmentHops; ++i) {
    const auto back = memory.at<uint8_t>(heap->segment_map + segment);
    if (back == 0) return heap->low + (segment << heap->segment_shift) + layout_.heap.header_bytes;
    require_sense(back != kFreeSegment && back <= segment);
    segment -= back;
  }
  throw Unreadable();
}

std::shared_ptr<CodeBlob> CodeCache::read_blob(uint64_t start, RemoteMemory& memory) const {
  const JvmLayout::Blob& in = layout_.blob;
  const bool is_new_form = layout_.has_outer_tables();
  auto blob = std::make_shared<CodeBlob>();
  blob->start = start;
  blob->end = start + memory.at<uint32_t>(start + in.size);
  blob->code =
      is_new_form ? start + memory.at<uint32_t>(start + in.code) : memory.word(start + in.code);
  blob->frame_bytes = std::max<int64_t>(memory.at<int32_t>(start + in.frame_words), 0) * 8;
  const int32_t complete = is_new_form ? memory.at<int16_t>(start + in.frame_complete)
                                       : memory.at<int32_t>(start + in.frame_complete);
  blob->frame_complete = blob->code + std::max(complete, 0);
  require_sense(blob->end <= high_ && blob->frame_bytes < kMaxJavaFrameBytes);

  const std::string name = memory.constants().c_string(memory.word(start + in.name), 16);
  if (name == "Interpreter") blob->kind = CodeBlob::Kind::kInterpreter;
  if (name == "nmethod" || name == "native nmethod") read_compiled_method(*blob, memory);
  return blob;
}

void CodeCache::read_compiled_method(CodeBlob& blob, RemoteMemory& memory) const {
  const JvmLayout::CompiledMethod& in = layout_.compiled;
  const auto offset = [&](uint64_t field) { return memory.at<int32_t>(blob.start + field); };
  const bool is_outer = layout_.has_outer_tables();
  // A block that is freed keeps its content, and may be given out again in parts.
  const uint64_t is_used = blob.start - layout_.heap.header_bytes + layout_.heap.is_used;
  require_sense(blob.witness(memory, is_used, 1)[0] != 0);
  blob.witness(memory, blob.start + in.compile_id, sizeof(int32_t));
  blob.kind = CodeBlob::Kind::kMethod;
  blob.is_compiled = true;
  blob.method = memory.word(blob.start + in.method);
  const auto place = [&](uint64_t field, uint64_t base) {
    return is_outer ? base + offset(field) : memory.word(blob.start + field);
  };
  blob.deoptimizers = {place(in.deoptimize, blob.start), place(in.deoptimize_handle, blob.start)};
  blob.original_pc_offset = offset(in.original_pc);

  const uint64_t tables = is_outer ? memory.word(blob.start + in.tables) : blob.start;
  blob.scopes = place(in.scopes, tables);
  blob.metadata =
      (is_outer ? memory.word(blob.start + in.metadata) : blob.start) + offset(in.metadata_offset);
  const int64_t size = int64_t{offset(in.pcs_end_offset)} - offset(in.pcs_offset);
  if (size == 0) return;
  memory.prefetch({blob.metadata, blob.scopes, tables + offset(in.pcs_offset)});
  const std::string descriptors = memory.bytes(tables + offset(in.pcs_offset), size);
  for (ByteReader reader(descriptors); !reader.at_end();) {
    const auto next = reader.read<PcDescriptor>();
    if (next.scope > 0)
      blob.sites.push_back({static_cast<uint32_t>(next.offset), static_cast<uint32_t>(next.scope)});
  }
  blob.sites.shrink_to_fit();
}

void CodeCache::keep(const std::shared_ptr<CodeBlob>& blob) {
  blobs_.keep(blob->start, blob,
              sizeof(CodeBlob) + blob->witness_bytes() + blob->calls.size() * kJavaScopeBytes +
                  blob->sites.size() * sizeof(CodeBlob::Site));
}

std::shared_ptr<CodeBlob> CodeCache::known_blob_at(uint64_t address) {
  std::shared_ptr<CodeBlob> blob = holds(address) ? blobs_.find_at_or_before(address) : nullptr;
  return blob && address < blob->end && !blob->is_gone() ? blob : nullptr;
}

// The stack has not been unwound yet, so each of its words is taken for a return address.
void CodeCache::check_blobs_of(const RuntimeSample& sample) {
  const StackCopy& copy = sample.copy;
  std::vector<std::shared_ptr<WatchedInJvm>> doubted = {known_blob_at(copy.pc)};
  const size_t words = copy.used_pages() * copy.page_bytes() / sizeof(uint64_t);
  for (const uint64_t word : copy.words.first(std::min(words, copy.words.size()))) {
    if (holds(word)) doubted.push_back(known_blob_at(word));
  }
  turnover_.check(doubted, sample);
}

std::shared_ptr<CodeBlob> CodeCache::blob_at(uint64_t address, const RuntimeSample& sample) {
  if (!holds(address)) return nullptr;
  try {
    std::shared_ptr<CodeBlob> blob = known_blob_at(address);
    if (blob && turnover_.needs_check(*blob, sample.sample)) {
      check_blobs_of(sample);
      turnover_.check({blob}, sample);
    }
    if (!blob || blob->is_gone()) {
      blob = read_blob(find_blob(address, sample.memory), sample.memory);
      require_sense(address < blob->end);
      blobs_.erase(blob->start, blob->end);
      keep(blob);
    }
    return turnover_.was_there(blob, sample.sample) ? blob : nullptr;
  } catch (const Unreadable&) {
    return nullptr;
  }
}

void CodeCache::check_methods(std::span<const uint64_t> addresses, const RuntimeSample& sample) {
  std::vector<std::shared_ptr<WatchedInJvm>> doubted;
  doubted.reserve(addresses.size());
  for (const uint64_t address : addresses) doubted.push_back(methods_.find(address));
  turnover_.check(doubted, sample);
}

std::shared_ptr<JavaMethod> CodeCache::method_at(uint64_t address, const RuntimeSample& sample) {
  try {
    std::shared_ptr<JavaMethod> method = methods_.find(address);
    if (method && turnover_.needs_check(*method, sample.sample)) turnover_.check({method}, sample);
    if (!method || method->is_gone()) {
      method = read_java_method(layout_, address, sample.memory, sample.wants_lines);
      methods_.keep(address, method,
                    sizeof(JavaMethod) + method->witness_bytes() + method->function->bytes());
    }
    return turnover_.was_there(method, sample.sample) ? method : nullptr;
  } catch (const Unreadable&) {
    return nullptr;
  }
}

// A scope has the scope that it was inlined in, an index for its method, and its bytecode index.
const std::vector<ScriptFrame>& CodeCache::calls_at(const std::shared_ptr<CodeBlob>& blob,
                                                    const CodeBlob::Site* site,
                                                    const RuntimeSample& sample) {
  const uint32_t first = site ? site->scope : 0;
  if (const auto known = blob->calls.find(first); known != blob->calls.end()) return known->second;
  try {
    std::vector<uint64_t> methods;
    std::vector<uint32_t> indexes;
    for (uint32_t scope = first; scope != 0;) {
      require_sense(methods.size() < kMaxJavaInlineDepth);
      JvmNumbers numbers(layout_, sample.memory, blob->scopes + scope);
      scope = numbers.number();
      methods.push_back(sample.memory.word(blob->metadata + (uint64_t{numbers.number()} - 1) * 8));
      indexes.push_back(std::max(numbers.number(), 1U) - 1);
    }
    if (methods.empty()) methods.push_back(blob->method);
    check_methods(methods, sample);
    std::vector<uint64_t> unknown;
    std::ranges::remove_copy_if(methods, std::back_inserter(unknown),
                                [&](uint64_t each) { return methods_.find(each) != nullptr; });
    sample.memory.prefetch(unknown);
    std::vector<ScriptFrame> calls;
    for (size_t i = 0; i < methods.size(); ++i) {
      const std::shared_ptr<JavaMethod> method = method_at(methods[i], sample);
      if (!method) throw Unreadable();
      calls.push_back({.function = method->function,
                       .line = method->function->lines.at(site ? indexes[i] : 0),
                       .is_inlined = i + 1 < methods.size()});
    }
    blob->calls.emplace(first, std::move(calls));
    keep(blob);
    return blob->calls.at(first);
  } catch (const Unreadable&) {
    static const std::vector<ScriptFrame> unknown(1);
    return unknown;
  }
}

}  // namespace pmuscope
