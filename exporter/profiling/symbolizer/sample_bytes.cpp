#include "profiling/symbolizer/sample_bytes.h"

#include <algorithm>
#include <vector>

#include "profiling/broker/packets.h"

namespace pmuscope {
namespace {

// The bytes may be at any alignment.
template <typename Value>
std::vector<Value> take_values(ByteReader& bytes) {
  const std::string_view list = take_list(bytes);
  std::vector<Value> values(list.size() / sizeof(Value));
  std::copy_n(list.data(), values.size() * sizeof(Value), reinterpret_cast<char*>(values.data()));
  return values;
}

}  // namespace

void append_sample(std::string& bytes, const Sample& sample) {
  bytes += bytes_of(sample);
  append_list<char>(bytes, sample.comm);
  append_list<char>(bytes, sample.thread);
  append_list(bytes, sample.kernel_frames);
  append_list(bytes, sample.user_frames);
  if (!sample.copy) return;
  // Only the pages up to the end of the copy are kept.
  const StackCopy& copy = *sample.copy;
  const size_t pages = std::clamp<size_t>(copy.used_pages(), 1, copy.has_page.size());
  bytes += bytes_of(copy);
  append_list(bytes, copy.words.first(pages * copy.page_bytes() / sizeof(uint64_t)));
  append_list(bytes, copy.has_page.first(pages));
  append_list(bytes, sample.walked.frames);
}

void take_sample(ByteReader& bytes, const std::function<void(Sample&)>& take) {
  auto sample = bytes.read<Sample>();
  sample.comm = take_list(bytes);
  sample.thread = take_list(bytes);
  const auto kernel_frames = take_values<uint64_t>(bytes);
  const auto user_frames = take_values<uint64_t>(bytes);
  sample.kernel_frames = kernel_frames;
  sample.user_frames = user_frames;
  sample.walked.frames = {};
  if (!sample.copy) return take(sample);
  auto copy = bytes.read<StackCopy>();
  const auto words = take_values<uint64_t>(bytes);
  const auto has_page = take_values<uint8_t>(bytes);
  const auto walked = take_values<pmu_script_frame>(bytes);
  sample.walked.frames = walked;
  copy.words = words;
  copy.has_page = has_page;
  sample.copy = &copy;
  take(sample);
}

}  // namespace pmuscope
