#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/file.h"
#include "server/http/passwords.h"
#include "server/http/rate_limit.h"
#include "server/http/tls.h"
#include "server/http/watched_files.h"

namespace pmuscope {

struct WebConfig {
  std::optional<TlsContext> tls;
  PasswordHashes users;
  std::map<std::string, std::string> headers;
  RateLimit rate_limit;
  bool is_blank = true;  // no section of the file has a key
};

// --web.config.file, in the format of Prometheus's exporter-toolkit.
class WebConfigFile {
 public:
  // An empty path means plain HTTP for everyone. The file may be a pipe only for this first read.
  // Throws UsageError.
  explicit WebConfigFile(std::string path);

  // Reloads the config if the file, or a file that it names, has changed. A change that cannot be
  // used is logged, and the last good config stays in force.
  std::shared_ptr<const WebConfig> current();

 private:
  std::shared_ptr<const WebConfig> load(WatchedFiles::Reader reader);

  const std::string path_;
  std::mutex mutex_;
  WatchedFiles files_{read_regular_file};
  std::shared_ptr<const WebConfig> config_;
};

}  // namespace pmuscope
