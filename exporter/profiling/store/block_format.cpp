#include "profiling/store/block_format.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <new>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>
#include <utility>

namespace pmuscope {
namespace {

constexpr std::string_view kBlockMagic = "PMUSTACK";
constexpr uint32_t kBlockVersion = 1;

// A call tree is walked by recursion, and the symbolizer sends no stack of half this depth.
constexpr uint16_t kMaxStoredDepth = 4100;
// These bound the memory that a section can ask for with a few bytes.
constexpr uint64_t kMaxStoredFunctions = 1 << 20;
constexpr uint64_t kMaxStoredChunks = 1 << 18;

// A value's place in these lists is its stored number, so add to their ends only. A value that is
// not listed is stored, and an unknown number is read, as the first.
constexpr std::array kStoredKinds = {
    FrameKind::kUnknown, FrameKind::kKernel, FrameKind::kVdso,   FrameKind::kNative,
    FrameKind::kJit,     FrameKind::kGuest,  FrameKind::kScript, FrameKind::kUnreadRuntime};
constexpr std::array kStoredRanks = {Ownership::kOwn, Ownership::kPackage,
                                     Ownership::kStandardLibrary};
constexpr std::array kStoredEnds = {StackEnd::kNoUnwindInfo,  StackEnd::kWhole,
                                    StackEnd::kTooDeep,       StackEnd::kNotCopied,
                                    StackEnd::kStalled,       StackEnd::kOverBudget,
                                    StackEnd::kTooManyStacks, StackEnd::kQuarantined};
// A function's class is one number. Bit 0 says whether it may be blamed, the next seven bits hold
// its kind, and the rest its rank.
constexpr uint64_t kRankUnit = 256;
static_assert(kStoredKinds.size() == static_cast<size_t>(kLastFrameKind) + 1);

uint64_t stored_number(const auto& values, auto value) {
  return static_cast<size_t>(std::ranges::find(values, value) - values.begin()) % values.size();
}

auto stored_value(const auto& values, uint64_t number) {
  return values[number < values.size() ? number : 0];
}

enum ChunkFlag : uint64_t { kMergedFlag = 1, kThinnedFlag = 2, kFoldedFlag = 4 };

void require_intact(bool holds, const char* fault = "its content makes no sense") {
  if (!holds) throw DamagedBlock(fault);
}

const Bytef* zlib_bytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

uint32_t checksum_of(std::string_view bytes) {
  return static_cast<uint32_t>(::crc32_z(0, zlib_bytes(bytes), bytes.size()));
}

struct BlockWriter {
  std::string bytes;

  void word(size_t value) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(value >> shift));
  }
  void number(uint64_t value) {
    std::array<char, protozero::max_varint_length> buffer;
    const char* end = buffer.data() + protozero::add_varint_to_buffer(buffer.data(), value);
    bytes.append(buffer.data(), static_cast<size_t>(end - buffer.data()));
  }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  void section(const BlockWriter& content) {
    uLongf size = ::compressBound(content.bytes.size());
    std::string packed(size, '\0');
    if (::compress2(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(content.bytes),
                    content.bytes.size(), Z_BEST_SPEED) != Z_OK) {
      throw std::bad_alloc();
    }
    packed.resize(size);
    word(packed.size());
    word(content.bytes.size());
    word(checksum_of(packed));
    bytes += packed;
  }
};

// A section whose checksum has been verified.
struct PackedSection {
  std::string_view bytes;
  size_t size = 0;

  std::string unpack() const {
    require_intact(size <= kMaxBlockBytes);
    std::string content(size, '\0');
    uLongf unpacked = size;
    require_intact(::uncompress(reinterpret_cast<Bytef*>(content.data()), &unpacked,
                                zlib_bytes(bytes), bytes.size()) == Z_OK &&
                   unpacked == size);
    return content;
  }
};

struct BlockReader {
  std::string_view bytes;

  std::string_view take(size_t size) {
    require_intact(size <= bytes.size(), "it is cut short");
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }
  uint32_t word() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 8)
      value |= uint32_t{static_cast<uint8_t>(take(1).front())} << shift;
    return value;
  }
  uint64_t number() {
    const char* next = bytes.data();
    const uint64_t value = protozero::decode_varint(&next, next + bytes.size());
    bytes.remove_prefix(static_cast<size_t>(next - bytes.data()));
    return value;
  }
  uint32_t below(uint64_t limit = uint64_t{UINT32_MAX} + 1) {
    const uint64_t value = number();
    require_intact(value < limit);
    return static_cast<uint32_t>(value);
  }
  // The length of a list whose items take at least `item_bytes` each.
  size_t length(size_t item_bytes, uint64_t most = UINT32_MAX) {
    return below(std::min<uint64_t>(bytes.size() / item_bytes, most) + 1);
  }
  std::string_view text() { return take(number()); }
  PackedSection section() {
    const uint32_t packed_size = word();
    const uint32_t size = word();
    const uint32_t checksum = word();
    const std::string_view packed = take(packed_size);
    require_intact(checksum_of(packed) == checksum, "its checksum is wrong");
    return {packed, size};
  }
};

BlockWriter write_index(const StackBlock& block) {
  BlockWriter out;
  out.number(block.name.began);
  out.number(block.name.run);
  out.number(block.ended);
  out.number(block.events.size());
  for (const std::string& event : block.events) out.text(event);
  out.number(block.gaps.size());
  for (const Gap& gap : block.gaps) {
    out.number(gap.from);
    out.number(gap.to);
    out.number(static_cast<uint64_t>(gap.cause));
  }
  out.number(block.chunks.size());
  for (const Chunk& chunk : block.chunks) {
    for (const auto field : kOwnerFields) out.text(chunk.owner.*field);
    out.number(chunk.first_second);
    out.number(chunk.last_second);
    out.number(chunk.is_merged * kMergedFlag | chunk.is_thinned * kThinnedFlag |
               chunk.is_folded * kFoldedFlag);
  }
  return out;
}

void read_index(BlockReader in, StackBlock& block) {
  block.name = {in.below(), in.below()};
  block.ended = in.below();
  block.events.resize(in.length(1, UINT8_MAX));
  for (std::string& event : block.events) event = in.text();
  block.gaps.resize(in.length(3));
  for (Gap& gap : block.gaps) {
    gap = {in.below(), in.below(),
           static_cast<GapCause>(in.below(static_cast<uint64_t>(kLastGapCause) + 1))};
  }
  block.chunks.resize(in.length(std::size(kOwnerFields), kMaxStoredChunks));
  for (Chunk& chunk : block.chunks) {
    for (const auto field : kOwnerFields) chunk.owner.*field = in.text();
    chunk.first_second = in.below();
    chunk.last_second = in.below();
    require_intact(chunk.first_second <= chunk.last_second);
    const uint64_t flags = in.number();
    chunk.is_merged = (flags & kMergedFlag) != 0;
    chunk.is_thinned = (flags & kThinnedFlag) != 0;
    chunk.is_folded = (flags & kFoldedFlag) != 0;
  }
}

// Nodes and entries are written one field after the other, which compresses better.
void write_tree(BlockWriter& out, const StackTree& tree) {
  out.number(tree.functions().size());
  for (const FunctionKey& function : tree.functions()) {
    out.text(function.name);
    out.text(function.source);
    const bool is_blamed = function.ownership != Ownership::kNone;
    out.number(2 * stored_number(kStoredKinds, function.kind) +
               (is_blamed ? 1 + kRankUnit * stored_number(kStoredRanks, function.ownership) : 0));
  }
  const std::vector<StackTree::Node>& nodes = tree.nodes();
  out.number(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i)
    out.number(nodes[i].caller == StackTree::kNone ? 0 : i - nodes[i].caller);
  for (const StackTree::Node& node : nodes) out.number(node.function);
}

StackTree read_tree(BlockReader& in) {
  std::vector<FunctionKey> functions(in.length(3, kMaxStoredFunctions));
  for (FunctionKey& function : functions) {
    function.name = in.text();
    function.source = in.text();
    const uint64_t kind = in.number();
    function.kind = stored_value(kStoredKinds, kind % kRankUnit / 2);
    if (kind % 2 == 1) function.ownership = stored_value(kStoredRanks, kind / kRankUnit);
  }
  std::vector<StackTree::Node> nodes(in.length(2));
  std::vector<uint16_t> depths(nodes.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const uint32_t distance = in.below(i + 1);
    if (distance == 0) continue;
    nodes[i].caller = i - distance;
    depths[i] = depths[i - distance] + 1;
    require_intact(depths[i] <= kMaxStoredDepth);
  }
  for (StackTree::Node& node : nodes) node.function = in.below(functions.size());
  return {std::move(functions), std::move(nodes)};
}

BlockWriter write_entries(const Chunk& chunk) {
  std::vector<StackEntry> entries = chunk.entries;
  sum_equal_entries(entries);
  BlockWriter out;
  out.number(entries.size());
  int64_t previous = 0;
  for (const StackEntry& entry : entries)
    out.number(protozero::encode_zigzag64(entry.node - std::exchange(previous, entry.node)));
  for (const StackEntry& entry : entries) out.number(entry.event);
  for (const StackEntry& entry : entries) out.number(stored_number(kStoredEnds, entry.end));
  for (const StackEntry& entry : entries) out.number(entry.unix_second - chunk.first_second);
  for (const StackEntry& entry : entries) out.number(entry.count);
  for (const StackEntry& entry : entries) out.number(entry.weight);
  return out;
}

std::vector<StackEntry> read_entries(BlockReader in, const StackBlock& block, const Chunk& chunk) {
  std::vector<StackEntry> entries(in.length(6));
  uint64_t node = 0;
  for (StackEntry& entry : entries) {
    node += static_cast<uint64_t>(protozero::decode_zigzag64(in.number()));
    require_intact(node < block.tree.nodes().size());
    entry.node = static_cast<uint32_t>(node);
  }
  const uint64_t seconds = uint64_t{chunk.last_second} - chunk.first_second + 1;
  for (StackEntry& entry : entries)
    entry.event = static_cast<uint8_t>(in.below(block.events.size()));
  for (StackEntry& entry : entries) entry.end = stored_value(kStoredEnds, in.number());
  for (StackEntry& entry : entries) entry.unix_second = chunk.first_second + in.below(seconds);
  for (StackEntry& entry : entries) entry.count = in.below();
  for (StackEntry& entry : entries) entry.weight = in.number();
  return entries;
}

}  // namespace

std::string encode_block(const StackBlock& block) {
  BlockWriter stacks;
  write_tree(stacks, block.tree);
  for (const Chunk& chunk : block.chunks) stacks.text(write_entries(chunk).bytes);
  BlockWriter out{std::string(kBlockMagic)};
  out.word(kBlockVersion);
  out.section(write_index(block));
  out.section(stacks);
  out.bytes.shrink_to_fit();
  return std::move(out.bytes);
}

bool is_of_newer_format(std::string_view bytes) {
  return bytes.size() >= kBlockPreambleBytes && bytes.starts_with(kBlockMagic) &&
         BlockReader{bytes.substr(kBlockMagic.size())}.word() > kBlockVersion;
}

StackBlock decode_block(std::string_view bytes, const std::function<bool(const Chunk&)>& wants) {
  BlockReader file{bytes};
  require_intact(file.take(kBlockMagic.size()) == kBlockMagic && file.word() == kBlockVersion,
                 "it does not begin as a file of stacks does");
  const PackedSection index = file.section();
  const PackedSection stacks = file.section();
  StackBlock block;
  try {
    read_index({index.unpack()}, block);
    if (wants && std::ranges::none_of(block.chunks, wants)) return block;
    const std::string content = stacks.unpack();
    BlockReader in{content};
    block.tree = read_tree(in);
    for (Chunk& chunk : block.chunks) {
      const BlockReader entries{in.text()};
      if (!wants || wants(chunk)) chunk.entries = read_entries(entries, block, chunk);
    }
  } catch (const protozero::exception&) {
    require_intact(false);
  }
  return block;
}

}  // namespace pmuscope
