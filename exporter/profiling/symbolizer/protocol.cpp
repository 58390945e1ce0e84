#include "profiling/symbolizer/protocol.h"

#include <algorithm>
#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// A message is its size, and then these fields in protobuf's encoding.
enum MessageField : uint32_t { kCpu = 1, kFlushed, kUnread, kError, kCgroup, kLabel, kStack };
enum LabelField : uint32_t { kName = 1, kSource, kKind };
enum StackField : uint32_t { kLabels = 1, kCount, kWeight, kTag };

constexpr uint32_t kMaxMessageBytes = 16 << 20;
constexpr size_t kMaxStackLabels = 1024;

void require(bool holds) {
  if (!holds) throw Error("it sent a malformed message");
}

bool is(protozero::pbf_reader& in, uint32_t field, protozero::pbf_wire_type type) {
  return in.tag() == field && in.wire_type() == type;
}
bool is_number(protozero::pbf_reader& in, uint32_t field) {
  return is(in, field, protozero::pbf_wire_type::varint);
}
bool is_bytes(protozero::pbf_reader& in, uint32_t field) {
  return is(in, field, protozero::pbf_wire_type::length_delimited);
}

// These take the next field, which must be the given one.
uint64_t next_number(protozero::pbf_reader& in, uint32_t field) {
  require(in.next() && is_number(in, field));
  return in.get_uint64();
}
std::string next_text(protozero::pbf_reader& in, uint32_t field) {
  require(in.next() && is_bytes(in, field));
  return printable(in.get_string());
}

StackLabel read_label(protozero::pbf_reader in) {
  StackLabel label{next_text(in, kName), next_text(in, kSource)};
  const uint64_t kind = next_number(in, kKind);
  require(kind <= static_cast<uint64_t>(StackLabel::Kind::kCutShort));
  label.kind = static_cast<StackLabel::Kind>(kind);
  return label;
}

LabelledStack read_stack(protozero::pbf_reader in, size_t labels, size_t events) {
  require(in.next() && is_bytes(in, kLabels));
  const auto ids = in.get_packed_uint32();
  LabelledStack stack{{ids.begin(), ids.end()},
                      next_number(in, kCount),
                      next_number(in, kWeight),
                      next_number(in, kTag)};
  require(!stack.labels.empty() && stack.labels.size() <= kMaxStackLabels &&
          std::ranges::max(stack.labels) < labels && SampleTag::of(stack.tag).event < events);
  return stack;
}

ReaderMessage read_message(protozero::pbf_reader in, size_t events) {
  ReaderMessage message{.cpu_seconds = static_cast<double>(next_number(in, kCpu)) * 1e-9,
                        .flushed = next_number(in, kFlushed),
                        .unread_samples = next_number(in, kUnread),
                        .error = next_text(in, kError)};
  if (!in) return message;
  LabelledStacks& stacks = message.batch.emplace(StackBatch{next_number(in, kCgroup)}).stacks;
  while (in.next()) {
    require(is_bytes(in, kLabel) || is_bytes(in, kStack));
    if (in.tag() == kLabel) {
      stacks.labels.push_back(read_label(in.get_message()));
    } else {
      stacks.stacks.push_back(read_stack(in.get_message(), stacks.labels.size(), events));
    }
  }
  return message;
}

void write_batch(protozero::pbf_writer& out, const StackBatch& batch) {
  out.add_uint64(kCgroup, batch.cgroup_id);
  for (const StackLabel& label : batch.stacks.labels) {
    protozero::pbf_writer each(out, kLabel);
    each.add_string(kName, label.name);
    each.add_string(kSource, label.source);
    each.add_uint64(kKind, static_cast<uint64_t>(label.kind));
  }
  for (const LabelledStack& stack : batch.stacks.stacks) {
    protozero::pbf_writer each(out, kStack);
    each.add_packed_uint32(kLabels, stack.labels.begin(), stack.labels.end());
    each.add_uint64(kCount, stack.count);
    each.add_uint64(kWeight, stack.weight);
    each.add_uint64(kTag, stack.tag);
  }
}

}  // namespace

std::string encode(const ReaderMessage& message) {
  std::string bytes(sizeof(uint32_t), '\0');
  protozero::pbf_writer out(bytes);
  out.add_uint64(kCpu, static_cast<uint64_t>(message.cpu_seconds * 1e9));
  out.add_uint64(kFlushed, message.flushed);
  out.add_uint64(kUnread, message.unread_samples);
  out.add_string(kError, message.error);
  if (message.batch) write_batch(out, *message.batch);
  const auto size = static_cast<uint32_t>(bytes.size() - sizeof(uint32_t));
  if (size > kMaxMessageBytes) return encode({message.cpu_seconds, message.flushed});
  std::memcpy(bytes.data(), &size, sizeof(size));
  return bytes;
}

std::optional<ReaderMessage> take_message(std::string& bytes, size_t events) {
  uint32_t size = 0;
  if (bytes.size() < sizeof(size)) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof(size));
  require(size <= kMaxMessageBytes);
  if (bytes.size() < sizeof(size) + size) return std::nullopt;
  std::optional<ReaderMessage> message;
  try {
    message = read_message({bytes.data() + sizeof(size), size}, events);
  } catch (const protozero::exception&) {
    require(false);
  }
  bytes.erase(0, sizeof(size) + size);
  return message;
}

}  // namespace pmuscope
