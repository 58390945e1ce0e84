#include "profiling/symbolizer/service/protocol.h"

#include <algorithm>
#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/error.h"
#include "base/text.h"
#include "profiling/stack/by_function.h"

namespace pmuscope {
namespace {

// A message is its size, and then these fields in protobuf's encoding, in this order.
enum MessageField : uint32_t { kCpu = 1, kFlushed, kError, kCgroup, kCost, kFunction, kStack };
enum FunctionField : uint32_t { kName = 1, kSource, kKind, kOwnership };
enum StackField : uint32_t { kComm = 1, kCount, kWeight, kEnd, kEvent, kSecond, kFrames };

// These bound the memory that a message can cost the server.
constexpr uint32_t kMaxMessageBytes = 16 << 20;
constexpr size_t kMaxBatchSources = 1 << 17;
constexpr size_t kMaxBatchFrames = 2048;  // of one stack, as merge_by_function() allows

void require(bool holds) {
  if (!holds) throw Error("it sent a malformed message");
}

bool is_bytes(const protozero::pbf_reader& in, uint32_t field) {
  return in.tag() == field && in.wire_type() == protozero::pbf_wire_type::length_delimited;
}

// These read the next field, which must be the given one.
uint64_t next_number(protozero::pbf_reader& in, uint32_t field) {
  require(in.next() && in.tag() == field && in.wire_type() == protozero::pbf_wire_type::varint);
  return in.get_uint64();
}
std::string next_text(protozero::pbf_reader& in, uint32_t field) {
  require(in.next() && is_bytes(in, field));
  return printable(in.get_string());
}

template <typename Enum>
Enum next_enum(protozero::pbf_reader& in, uint32_t field, Enum last) {
  const uint64_t value = next_number(in, field);
  require(value <= static_cast<uint64_t>(last));
  return static_cast<Enum>(value);
}

FunctionKey read_function(protozero::pbf_reader in) {
  return {next_text(in, kName), next_text(in, kSource), next_enum(in, kKind, kLastFrameKind),
          next_enum(in, kOwnership, Ownership::kOwn)};
}

StackSample read_stack(protozero::pbf_reader in, size_t locations, size_t events) {
  StackSample stack{.comm = next_text(in, kComm),
                    .count = next_number(in, kCount),
                    .weight = next_number(in, kWeight),
                    .end = next_enum(in, kEnd, StackEnd::kOverBudget),
                    .slot = {static_cast<uint32_t>(next_number(in, kEvent)),
                             static_cast<uint32_t>(next_number(in, kSecond))}};
  require(stack.slot.event < events);
  if (!in.next()) return stack;  // protobuf leaves out an empty list
  require(is_bytes(in, kFrames));
  const auto frames = in.get_packed_uint32();
  stack.frames.assign(frames.begin(), frames.end());
  require(!stack.frames.empty() && stack.frames.size() <= kMaxBatchFrames &&
          std::ranges::max(stack.frames) < locations);
  return stack;
}

SymbolizerMessage read_message(protozero::pbf_reader in, size_t events) {
  SymbolizerMessage message{.cpu_seconds = static_cast<double>(next_number(in, kCpu)) * 1e-9,
                            .flushed = next_number(in, kFlushed),
                            .error = next_text(in, kError)};
  if (!in) return message;
  Profile& profile = message.batch.emplace(StackBatch{next_number(in, kCgroup)}).profile;
  message.batch->sample_seconds = static_cast<double>(next_number(in, kCost)) * 1e-9;
  FunctionAdder functions(profile);
  while (in.next()) {
    require(is_bytes(in, kFunction) || is_bytes(in, kStack));
    if (in.tag() == kFunction) {
      functions.add(read_function(in.get_message()));
      require(profile.sources.size() <= kMaxBatchSources);
    } else {
      profile.samples.push_back(read_stack(in.get_message(), profile.locations.size(), events));
    }
  }
  return message;
}

void write_batch(protozero::pbf_writer& out, const StackBatch& batch) {
  out.add_uint64(kCgroup, batch.cgroup_id);
  out.add_uint64(kCost, static_cast<uint64_t>(batch.sample_seconds * 1e9));
  for (uint32_t location = 0; location < batch.profile.locations.size(); ++location) {
    const FunctionKey function = function_at(batch.profile, location);
    protozero::pbf_writer each(out, kFunction);
    each.add_string(kName, function.name);
    each.add_string(kSource, function.source);
    each.add_uint64(kKind, static_cast<uint64_t>(function.kind));
    each.add_uint64(kOwnership, static_cast<uint64_t>(function.ownership));
  }
  for (const StackSample& stack : batch.profile.samples) {
    protozero::pbf_writer each(out, kStack);
    each.add_string(kComm, stack.comm);
    each.add_uint64(kCount, stack.count);
    each.add_uint64(kWeight, stack.weight);
    each.add_uint64(kEnd, static_cast<uint64_t>(stack.end));
    each.add_uint64(kEvent, stack.slot.event);
    each.add_uint64(kSecond, stack.slot.unix_second);
    each.add_packed_uint32(kFrames, stack.frames.begin(), stack.frames.end());
  }
}

// What is sent in place of a batch that the server would refuse for its size.
StackBatch without_stacks(const StackBatch& batch) {
  std::map<SampleSlot, SampleSum> sums;
  for (const StackSample& stack : batch.profile.samples) sums[stack.slot].add(stack);
  StackBatch bare{batch.cgroup_id, {}, batch.sample_seconds};
  add_without_stacks(bare.profile, StackEnd::kOverBudget, sums);
  return bare;
}

}  // namespace

void add_without_stacks(Profile& profile, StackEnd why,
                        const std::map<SampleSlot, SampleSum>& sums) {
  for (const auto& [slot, sum] : sums) {
    profile.samples.push_back(
        {.comm = "[unknown]", .count = sum.count, .weight = sum.weight, .end = why, .slot = slot});
  }
}

std::string encode(const SymbolizerMessage& message) {
  std::string bytes(sizeof(uint32_t), '\0');
  protozero::pbf_writer out(bytes);
  out.add_uint64(kCpu, static_cast<uint64_t>(message.cpu_seconds * 1e9));
  out.add_uint64(kFlushed, message.flushed);
  out.add_string(kError, message.error);
  if (message.batch) write_batch(out, *message.batch);
  const auto size = static_cast<uint32_t>(bytes.size() - sizeof(uint32_t));
  if (size > kMaxMessageBytes && message.batch)
    return encode({message.cpu_seconds, message.flushed, without_stacks(*message.batch)});
  std::memcpy(bytes.data(), &size, sizeof(size));
  return bytes;
}

std::optional<SymbolizerMessage> take_message(std::string& bytes, size_t events) {
  uint32_t size = 0;
  if (bytes.size() < sizeof(size)) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof(size));
  require(size <= kMaxMessageBytes);
  if (bytes.size() < sizeof(size) + size) return std::nullopt;
  std::optional<SymbolizerMessage> message;
  try {
    message = read_message({bytes.data() + sizeof(size), size}, events);
  } catch (const protozero::exception&) {
    require(false);
  }
  bytes.erase(0, sizeof(size) + size);
  return message;
}

}  // namespace pmuscope
