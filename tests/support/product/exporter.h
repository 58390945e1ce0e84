#pragma once

#include <string>

#include "support/host/child.h"
#include "support/product/scrape.h"

namespace pmuscope::test {

// The real exporter on a loopback port, following the tests' hierarchy. Every scrape is checked
// against the one before, and it must stop cleanly.
class Exporter {
 public:
  explicit Exporter(const Words& flags = {}, const std::function<void()>& prepare = {});
  ~Exporter();

  Scrape scrape();

  // For a further scraper, which keeps its own last scrape. Safe in any thread.
  Scrape scrape_after(Scrape& last) const;

  // Scrapes until the condition holds, and returns that scrape.
  Scrape scrape_until(const std::string& what, const std::function<bool(const Scrape&)>& condition);

  int port() const { return std::stoi(url_.substr(url_.rfind(':') + 1)); }
  Child& process() { return process_; }

 private:
  Child process_;
  std::string url_;
  Scrape last_;
};

}  // namespace pmuscope::test
