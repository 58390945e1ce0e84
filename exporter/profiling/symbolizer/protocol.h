#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profiling/stack/labelled_stacks.h"

// What the server and the reader of stacks say to each other, over a stream socket.
namespace pmuscope {

// From the server, as its bytes.
struct ReaderOrder {
  double allowance = 0;  // a share of one CPU
  uint64_t flush = 0;    // when it grows, all samples so far are wanted now
};

// One cgroup's recent samples. Their tags are SampleTags.
struct StackBatch {
  uint64_t cgroup_id = 0;
  LabelledStacks stacks;
};

// From the reader, at least each second.
struct ReaderMessage {
  double cpu_seconds = 0;       // since it started
  uint64_t flushed = 0;         // the last order that is carried out
  uint64_t unread_samples = 0;  // of those in the batch
  std::optional<StackBatch> batch;
  std::string error;  // why it ends
};

std::string encode(const ReaderMessage& message);

// Removes the first message from the bytes, if it has come whole. The reader has read strangers'
// files, so nothing in it is trusted: this throws Error if it is malformed.
std::optional<ReaderMessage> take_message(std::string& bytes, size_t events);

}  // namespace pmuscope
