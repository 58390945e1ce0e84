#pragma once

#include <string>
#include <vector>

#include "app/command.h"
#include "engine/options.h"
#include "profiler/profiler.h"
#include "web/server.h"
#include "workload/names.h"

namespace pmuscope {

struct ServeOptions {
  WebOptions web;
  EngineOptions engine;
  NameOptions names;
  ProfilerOptions profiler;
  std::string log_level = "info";
  std::string log_format = "logfmt";
};

// Of serve, check and top.
Flag containers_socket_flag(NameOptions& names);

// The flags of serve and check.
std::vector<Flag> serve_flags(ServeOptions& options);

}  // namespace pmuscope
