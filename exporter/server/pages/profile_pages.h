#pragma once

#include <atomic>

#include "profiling/continuous/profiler.h"
#include "server/http/http.h"

namespace pmuscope {

// Answers the HTTP requests for pprof profiles and flame graphs. Any thread may call it.
class ProfilePages {
 public:
  // The profiler must outlive this object.
  explicit ProfilePages(Profiler& profiler) : profiler_(profiler) {}

  HttpResponse answer(const HttpRequest& request, Profiler::Format format);

 private:
  Profiler& profiler_;
  std::atomic<size_t> requests_ = 0;  // that are being answered
};

}  // namespace pmuscope
