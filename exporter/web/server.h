#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace pmuscope {

// Takes the next piece of a response. Returns false when the client has gone.
using Sink = std::function<bool(std::string_view)>;

struct WebOptions {
  std::string listen_address = ":19468";
  std::string config_file;  // exporter-toolkit's format; empty for plain HTTP
};

struct Exposition {
  std::function<void(const Sink&)> write;
  std::function<void()> sent = [] {};  // called if all was sent to a client that is still there
};

struct Routes {
  // Collects. An exception becomes a 500 response.
  std::function<Exposition()> metrics;
  std::function<bool()> healthy;
  std::string version;
};

// Throws UsageError unless the text is [HOST]:PORT.
void validate_listen_address(const std::string& address);

class WebServer {
 public:
  // Reads the config file and binds, but starts no thread.
  // Throws UsageError for a bad address or file, and Error if the address cannot be bound.
  explicit WebServer(const WebOptions& options);
  ~WebServer();  // stops promptly, whatever the clients do

  // Where it listens, with the real port if 0 was asked for: "http://127.0.0.1:19468".
  std::string url() const;

  void start(Routes routes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope
