#include "support/product/exporter.h"

#include <gtest/gtest.h>
#include <httplib.h>

#include <csignal>

#include "base/error.h"
#include "support/host/test_cgroup.h"

namespace pmuscope::test {
namespace {

Words exporter_command(const Words& flags) {
  Words command = {built("pmuscope"), "--web.listen-address=127.0.0.1:0",
                   "--path.cgroupfs=" + test_hierarchy()};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

Exporter::Exporter(const Words& flags, const std::function<void()>& prepare)
    : process_(exporter_command(flags), prepare) {
  process_.wait_for_output("listening on http://");
  const std::string log = process_.output();
  const size_t start = log.find("http://");
  url_ = log.substr(start, log.find('"', start) - start);
}

Exporter::~Exporter() {
  if (process_.has_ended()) return;
  // SIGCONT must come first. At exit, LeakSanitizer stops the process, and a late SIGCONT would
  // undo that.
  process_.signal(SIGCONT);
  process_.signal(SIGTERM);
  EXPECT_EQ(process_.wait(), 0) << process_.output();
}

Scrape Exporter::scrape() { return scrape_after(last_); }

Scrape Exporter::scrape_until(const std::string& what,
                              const std::function<bool(const Scrape&)>& condition) {
  wait_until(what, [&] { return condition(scrape()); });
  return last_;
}

Scrape Exporter::scrape_after(Scrape& last) const {
  httplib::Client client(url_);
  client.set_read_timeout(120);
  const httplib::Result response = client.Get("/metrics", {{"Accept-Encoding", "gzip"}});
  if (!response || response->status != 200) throw Error("the scrape failed:\n" + process_.output());
  Scrape scrape(response->body);
  if (!last.text().empty()) scrape.expect_follows(last);
  last = scrape;
  return scrape;
}

}  // namespace pmuscope::test
