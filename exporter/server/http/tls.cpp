#include "server/http/tls.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/log.h"

namespace pmuscope {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

struct Pem {
  const Setting* setting;
  std::string text;

  Owned<BIO> open() const {
    return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all};
  }
};

struct ClientPolicy {
  bool asks = false;
  bool demands = false;
  bool verifies = false;
};

// Without this callback, OpenSSL asks the terminal for the password of an encrypted key.
int no_password(char*, int, int, void*) { return -1; }

std::string openssl_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason ? reason : "unknown reason";
}

// As in Go, an empty value is the same as none.
const Setting* find_filled(const Setting::Section& keys, const std::string& key) {
  const Setting* setting = find_setting(keys, key);
  return setting && !setting->text().empty() ? setting : nullptr;
}

// From the key NAME, or from the file that NAME_file names.
std::optional<Pem> find_pem(const Setting::Section& keys, const std::string& name,
                            WatchedFiles& files) {
  const Setting* text = find_filled(keys, name);
  const Setting* file = find_filled(keys, name + "_file");
  if (text && file) text->refuse(fmt::format("{}_file is given too; keep one", name));
  if (text) return Pem{text, text->text()};
  if (!file) return std::nullopt;
  if (file->text().find("-----BEGIN") != std::string::npos) {
    file->refuse(fmt::format("expected a path; PEM text goes under \"{}\"", name));
  }
  try {
    return Pem{file, files.read(file->path())};
  } catch (const UsageError& error) {
    file->refuse(error.what());
  }
}

std::vector<Owned<X509>> certificates_in(const Pem& pem) {
  const Owned<BIO> input = pem.open();
  std::vector<Owned<X509>> certificates;
  ERR_clear_error();
  while (X509* certificate = PEM_read_bio_X509(input.get(), nullptr, no_password, nullptr)) {
    certificates.emplace_back(certificate, X509_free);
  }
  if (certificates.empty() || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    pem.setting->refuse(fmt::format("cannot read a certificate ({}); give whole ones in PEM form",
                                    openssl_reason()));
  }
  return certificates;
}

void set_identity(SSL_CTX* context, const Pem& chain, const Pem& key) {
  bool is_leaf = true;
  for (const Owned<X509>& certificate : certificates_in(chain)) {
    const long used = std::exchange(is_leaf, false)
                          ? SSL_CTX_use_certificate(context, certificate.get())
                          : SSL_CTX_add1_chain_cert(context, certificate.get());
    if (used != 1)
      chain.setting->refuse(fmt::format("{}; issue a new certificate", openssl_reason()));
  }
  const Owned<EVP_PKEY> secret(
      PEM_read_bio_PrivateKey(key.open().get(), nullptr, no_password, nullptr), EVP_PKEY_free);
  if (!secret)
    key.setting->refuse("cannot read a private key; give an unencrypted one in PEM form");
  if (X509_check_private_key(SSL_CTX_get0_certificate(context), secret.get()) != 1 ||
      SSL_CTX_use_PrivateKey(context, secret.get()) != 1) {
    key.setting->refuse("the key does not belong to the first certificate; give a matching pair");
  }
}

// OpenSSL's list for TLS 1.2, from IANA's names. As in Go, TLS 1.3's suites are ignored.
std::string cipher_list(const std::vector<Setting>& suites) {
  std::string list;
  for (const Setting& suite : suites) {
    const std::string name = OPENSSL_cipher_name(suite.text().c_str());
    if (name.starts_with("TLS_")) continue;
    if (!name.starts_with("ECDHE-") ||
        (name.find("-AES") == name.npos && name.find("-CHACHA20") == name.npos)) {
      suite.refuse(
          fmt::format("\"{}\" is not supported; use ECDHE with AES or ChaCha20, such as "
                      "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
                      suite.text()));
    }
    list += name + ':';
  }
  return list;
}

void set_versions_and_ciphers(SSL_CTX* context, const Setting& config,
                              const Setting::Section& keys) {
  const auto version = [&](const std::string& key, int fallback) {
    const Setting* setting = find_filled(keys, key);
    return setting ? setting->choice<int>({{"TLS12", TLS1_2_VERSION}, {"TLS13", TLS1_3_VERSION}})
                   : fallback;
  };
  int lowest = version("min_version", TLS1_2_VERSION);
  const int highest = version("max_version", TLS1_3_VERSION);
  std::string ciphers = "ECDHE+AESGCM:ECDHE+CHACHA20";
  if (const Setting* suites = find_setting(keys, "cipher_suites");
      suites && !suites->list().empty()) {
    ciphers = cipher_list(suites->list());
  }
  if (ciphers.empty()) {
    lowest = TLS1_3_VERSION;
  } else if (SSL_CTX_set_cipher_list(context, ciphers.c_str()) != 1) {
    config.refuse("this OpenSSL has none of the cipher_suites; choose others");
  }
  if (lowest > highest) {
    keys.at("max_version").refuse("min_version or cipher_suites rules out TLS12; allow TLS13");
  }
  SSL_CTX_set_min_proto_version(context, lowest);
  SSL_CTX_set_max_proto_version(context, highest);
  const Setting* prefer = find_filled(keys, "prefer_server_cipher_suites");
  if (!prefer || prefer->flag()) SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
}

void set_curves(SSL_CTX* context, const Setting& curves) {
  std::vector<int> groups;
  for (const Setting& curve : curves.list()) {
    groups.push_back(curve.choice<int>({{"CurveP256", NID_X9_62_prime256v1},
                                        {"CurveP384", NID_secp384r1},
                                        {"CurveP521", NID_secp521r1},
                                        {"X25519", NID_X25519}}));
  }
  if (!groups.empty() &&
      SSL_CTX_set1_groups(context, groups.data(), static_cast<long>(groups.size())) != 1) {
    curves.refuse("OpenSSL refuses this list; name each curve once");
  }
}

// Empty for a kind of name that cannot be listed in client_allowed_sans.
std::string san_text(const GENERAL_NAME* name) {
  int kind = 0;
  const auto* value = static_cast<const ASN1_STRING*>(GENERAL_NAME_get0_value(name, &kind));
  if (kind != GEN_DNS && kind != GEN_EMAIL && kind != GEN_URI && kind != GEN_IPADD) return {};
  std::string bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                    static_cast<size_t>(ASN1_STRING_length(value)));
  if (kind != GEN_IPADD) return bytes;
  if (bytes.size() != 4 && bytes.size() != 16) return {};
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size());
  return text.data();
}

Setting::Section tls_keys(const Setting& tls_server_config) {
  return tls_server_config.section({"cert", "cert_file", "key", "key_file", "client_ca",
                                    "client_ca_file", "client_auth_type", "client_allowed_sans",
                                    "min_version", "max_version", "cipher_suites",
                                    "prefer_server_cipher_suites", "curve_preferences"});
}

}  // namespace

bool turns_tls_on(const Setting& tls_server_config) {
  const Setting::Section keys = tls_keys(tls_server_config);
  return std::ranges::any_of(std::array{"cert", "cert_file", "key", "key_file", "client_ca",
                                        "client_ca_file", "client_auth_type"},
                             [&](const char* key) { return find_filled(keys, key) != nullptr; });
}

TlsContext::TlsContext(const Setting& tls_server_config, WatchedFiles& files)
    : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  if (!context_) throw Error("cannot start OpenSSL: " + openssl_reason());
  const Setting::Section keys = tls_keys(tls_server_config);
  const auto chain = find_pem(keys, "cert", files);
  const auto key = find_pem(keys, "key", files);
  if (!chain) tls_server_config.refuse("needs cert_file or cert");
  if (!key) tls_server_config.refuse("needs key_file or key");
  set_identity(context_.get(), *chain, *key);
  set_versions_and_ciphers(context_.get(), tls_server_config, keys);
  if (const Setting* curves = find_setting(keys, "curve_preferences")) {
    set_curves(context_.get(), *curves);
  }
  set_client_policy(keys, files);

  // No resumption: every connection's certificate is checked, and no sessions pile up.
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_num_tickets(context_.get(), 0);
  SSL_CTX_set_session_cache_mode(context_.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS);
}

void TlsContext::set_client_policy(const Setting::Section& keys, WatchedFiles& files) {
  ClientPolicy policy;
  const Setting* type = find_filled(keys, "client_auth_type");
  if (type) {
    policy = type->choice<ClientPolicy>(
        {{"NoClientCert", {}},
         {"RequestClientCert", {.asks = true}},
         {"RequireAnyClientCert", {.asks = true, .demands = true}},
         {"RequireClientCert", {.asks = true, .demands = true}},
         {"VerifyClientCertIfGiven", {.asks = true, .verifies = true}},
         {"RequireAndVerifyClientCert", {.asks = true, .demands = true, .verifies = true}}});
  }
  constexpr std::string_view kNeedsPolicy =
      "would not be enforced; set client_auth_type: RequireAndVerifyClientCert";
  const auto authorities = find_pem(keys, "client_ca", files);
  if (authorities) {
    if (!policy.asks) authorities->setting->refuse(kNeedsPolicy);
    X509_STORE* store = SSL_CTX_get_cert_store(context_.get());
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);  // the CA need not be a root
    for (const Owned<X509>& authority : certificates_in(*authorities)) {
      X509_STORE_add_cert(store, authority.get());
      SSL_CTX_add_client_CA(context_.get(), authority.get());
    }
  } else if (policy.verifies && policy.demands) {
    type->refuse(
        "needs client_ca_file or client_ca; the system's authorities would admit untrusted "
        "clients");
  }
  if (const Setting* sans = find_setting(keys, "client_allowed_sans")) {
    if (!policy.demands) sans->refuse(kNeedsPolicy);
    for (const Setting& san : sans->list()) allowed_sans_.insert(san.text());
    allowed_sans_.erase("");
    if (allowed_sans_.empty()) sans->refuse("would let nobody in; list a name or remove the key");
    // Anyone can write a name into a certificate of their own.
    policy.verifies = authorities.has_value();
    if (!authorities) log::warn("client_allowed_sans keeps nobody out without client_ca_file");
  }
  demands_certificates_ = policy.demands;
  verifies_clients_ = policy.verifies;
  const int mode = (policy.asks ? SSL_VERIFY_PEER : SSL_VERIFY_NONE) |
                   (policy.demands ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  SSL_CTX_set_verify(context_.get(), mode, nullptr);
  const auto check = [](X509_STORE_CTX* client, void* self) {
    return static_cast<const TlsContext*>(self)->accepts(client) ? 1 : 0;
  };
  SSL_CTX_set_cert_verify_callback(context_.get(), check, this);
}

bool TlsContext::is_laxer_than(const TlsContext& other) const {
  return (other.demands_certificates_ && !demands_certificates_) ||
         (other.verifies_clients_ && !verifies_clients_) ||
         (!other.allowed_sans_.empty() && allowed_sans_.empty());
}

bool TlsContext::accepts(X509_STORE_CTX* client) const {
  if (verifies_clients_ && X509_verify_cert(client) != 1) return false;
  if (allowed_sans_.empty()) return true;
  const Owned<GENERAL_NAMES> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(X509_STORE_CTX_get0_cert(client),
                                                   NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    if (allowed_sans_.contains(san_text(sk_GENERAL_NAME_value(names.get(), i)))) return true;
  }
  X509_STORE_CTX_set_error(client, X509_V_ERR_CERT_REJECTED);
  return false;
}

}  // namespace pmuscope
