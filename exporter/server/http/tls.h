#pragma once

#include <openssl/ssl.h>

#include <memory>
#include <set>
#include <string>

#include "base/setting.h"
#include "server/http/watched_files.h"

namespace pmuscope {

// As in exporter-toolkit, a section that names no certificate, key or client policy leaves TLS off.
bool turns_tls_on(const Setting& tls_server_config);

// The server's side of TLS, as tls_server_config describes it. It must outlive its handshakes.
class TlsContext {
 public:
  TlsContext(const Setting& tls_server_config, WatchedFiles& files);  // throws UsageError
  TlsContext(const TlsContext&) = delete;

  SSL_CTX& openssl() const { return *context_; }

  // Whether a client's certificate, if it gives one, must come from a listed authority.
  bool verifies_clients() const { return verifies_clients_; }

  // Whether this lacks a check of client certificates that `other` makes.
  bool is_laxer_than(const TlsContext& other) const;

 private:
  void set_client_policy(const Setting::Section& keys, WatchedFiles& files);
  bool accepts(X509_STORE_CTX* client) const;

  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
  bool demands_certificates_ = false;
  bool verifies_clients_ = false;
  std::set<std::string> allowed_sans_;  // empty: any
};

}  // namespace pmuscope
