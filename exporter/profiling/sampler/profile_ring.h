#pragma once

#include <functional>
#include <memory>

#include "base/duration.h"
#include "base/fd.h"
#include "profiling/stack/samples.h"

struct ring_buffer;

namespace pmuscope {

// Reads the samples of `serve --profile`, in any process that has the ring's descriptor.
class ProfileRing {
 public:
  using Take = std::function<void(ProfileSample&)>;

  // Throws Error.
  ProfileRing(Fd ring, Take take);
  ProfileRing(const ProfileRing&) = delete;

  int descriptor() const;  // readable when samples wait

  // Stops early when `longest` has passed.
  void read(Duration longest);

 private:
  static int on_sample(void* self, void* data, size_t size);

  Fd fd_;
  Take take_;
  Time until_;
  std::unique_ptr<ring_buffer, void (*)(ring_buffer*)> ring_;
};

}  // namespace pmuscope
