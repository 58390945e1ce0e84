#include "server/http/config.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace pmuscope {
namespace {

PasswordHashes read_users(const Setting& basic_auth_users) {
  PasswordHashes users;
  for (const auto& [user, hash] : basic_auth_users.section()) {
    if (user.find(':') != user.npos) hash.refuse("a user's name may hold no colon");
    const std::optional<int> cost = bcrypt_cost(hash.text());
    if (!cost) hash.refuse("not a bcrypt hash; make one with `htpasswd -nBC 10 USER`");
    if (*cost > kMaxBcryptCost) {
      hash.refuse(fmt::format("a bcrypt cost of {} is over the limit of {}; hash it again with 10",
                              *cost, kMaxBcryptCost));
    }
    users[user] = hash.text();
  }
  return users;
}

std::map<std::string, std::string> read_headers(const Setting& headers) {
  std::map<std::string, std::string> values;
  for (const auto& [name, setting] :
       headers.section({"Content-Security-Policy", "Strict-Transport-Security",
                        "X-Content-Type-Options", "X-Frame-Options", "X-XSS-Protection"})) {
    const std::string value = setting.text();
    if (value.empty()) continue;
    if (value != printable(value)) setting.refuse("a header's value must be one line of text");
    const std::string word = lower_case(value);
    if (name == "X-Frame-Options" && word != "deny" && word != "sameorigin") {
      setting.refuse("use deny or sameorigin");
    }
    if (name == "X-Content-Type-Options" && word != "nosniff") setting.refuse("use nosniff");
    values[name] = value;
  }
  return values;
}

std::map<std::string, std::string> read_http(const Setting& http_server_config) {
  const Setting::Section keys = http_server_config.section({"http2", "headers"});
  if (const Setting* http2 = find_setting(keys, "http2"); http2 && http2->flag()) {
    log::info("http2 has no effect: clients are served with HTTP/1.1");
  }
  const Setting* headers = find_setting(keys, "headers");
  return headers ? read_headers(*headers) : std::map<std::string, std::string>();
}

RateLimit read_rate_limit(const Setting& rate_limit) {
  const Setting::Section keys = rate_limit.section({"interval", "burst"});
  RateLimit limit;
  if (const Setting* interval = find_setting(keys, "interval")) {
    const std::string text = interval->text();
    try {
      limit.interval = parse_duration(text);
    } catch (const UsageError& error) {
      interval->refuse(error.what());
    }
  }
  if (const Setting* burst = find_setting(keys, "burst")) {
    const auto count = parse_integer<uint32_t>(burst->text());
    if (!count) burst->refuse("expected a whole number of requests");
    limit.burst = *count;
  }
  if (limit.interval > Duration::zero() && limit.burst == 0) {
    log::warn("rate_limit lets no scrape through; set its burst to 1 or more");
  }
  return limit;
}

}  // namespace

WebConfigFile::WebConfigFile(std::string path)
    : path_(std::move(path)),
      config_(path_.empty() ? std::make_shared<WebConfig>() : load(read_user_file)) {
  if (!path_.empty() && !config_->tls && config_->users.empty()) {
    log::warn(path_ +
              " has no certificate and no user, so nothing is protected: anyone may scrape");
  }
}

std::shared_ptr<const WebConfig> WebConfigFile::load(WatchedFiles::Reader reader) {
  files_ = WatchedFiles(reader);
  const Setting::Section keys =
      Setting::parse(path_, files_.read(path_))
          .section({"tls_server_config", "http_server_config", "basic_auth_users", "rate_limit"});
  auto config = std::make_shared<WebConfig>();
  for (const auto& [key, setting] : keys) {
    if (!setting.section().empty()) config->is_blank = false;
    if (key == "tls_server_config" && turns_tls_on(setting)) config->tls.emplace(setting, files_);
    if (key == "http_server_config") config->headers = read_http(setting);
    if (key == "basic_auth_users") config->users = read_users(setting);
    if (key == "rate_limit") config->rate_limit = read_rate_limit(setting);
  }
  if (keys.contains("tls_server_config") && !config->tls) {
    log::warn(path_ + ": tls_server_config names no certificate, so it does not turn on TLS");
  }
  if (keys.contains("basic_auth_users") && config->users.empty()) {
    log::warn(path_ + ": basic_auth_users has no user, so it asks for no password");
  }
  return config;
}

std::shared_ptr<const WebConfig> WebConfigFile::current() {
  const std::lock_guard lock(mutex_);
  if (!files_.changed()) return config_;
  try {
    auto next = load(read_regular_file);
    // A file that is being rewritten may be truncated, which must not turn off a protection.
    if (next->tls.has_value() != config_->tls.has_value() ||
        (next->tls && next->tls->is_laxer_than(*config_->tls)) ||
        (next->users.empty() && !config_->users.empty())) {
      throw UsageError(path_ +
                       ": turning TLS on or off, or a check of passwords or client certificates "
                       "off, needs a restart");
    }
    if (next->is_blank && !config_->is_blank) {
      throw UsageError(path_ + ": the file has no setting left; to drop them all, restart");
    }
    config_ = std::move(next);
    log::info("read " + path_ + " again");
  } catch (const Error& error) {
    log::error(fmt::format("the last good web config stays in force: {}", error.what()));
  }
  return config_;
}

}  // namespace pmuscope
