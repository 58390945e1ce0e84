#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <iomanip>
#include <sstream>

#include "base/stderr_backlog.h"
#include "base/text.h"

namespace pmuscope::log {
namespace {

constexpr const char* kLogfmt = "time=%Y-%m-%dT%H:%M:%S.%eZ level=%l msg=%v";
constexpr const char* kJson = R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","msg":%v})";

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("pmuscope", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(kLogfmt, spdlog::pattern_time_type::utc);
    return made;
  }();
  return instance;
}

void write(spdlog::level::level_enum level, std::string_view message) {
  if (!logger().should_log(level)) return;
  if (const size_t dropped = take_dropped_stderr_writes()) {
    logger().warn("\"{} log lines were dropped while nobody read standard error\"", dropped);
  }
  // Once control characters are replaced, escaping " and \ gives a valid string in logfmt and JSON.
  std::ostringstream quoted;
  quoted << std::quoted(printable(message));
  const std::string text = quoted.str();
  logger().log(level, spdlog::string_view_t(text));
}

}  // namespace

void configure(std::string_view level, std::string_view format) {
  logger().set_level(spdlog::level::from_str(std::string(level)));
  logger().set_pattern(format == "json" ? kJson : kLogfmt, spdlog::pattern_time_type::utc);
}

void configure_for_server(std::string_view level, std::string_view format) {
  use_stderr_backlog();
  logger().sinks() = {std::make_shared<spdlog::sinks::stderr_sink_mt>()};  // on the new stream
  configure(level, format);
}

bool debug_enabled() { return logger().should_log(spdlog::level::debug); }
void debug(std::string_view message) { write(spdlog::level::debug, message); }
void info(std::string_view message) { write(spdlog::level::info, message); }
void warn(std::string_view message) { write(spdlog::level::warn, message); }
void error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace pmuscope::log
